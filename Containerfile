# Build:  podman build -t wellread .
# Run:    podman run -p 8080:8080 -v wellread:/data wellread
# Chromium's sandbox needs user namespaces, which Docker withholds by default: see docs/browser.md.

FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin wellread

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates chromium fonts-liberation tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home wellread \
    && install --directory --owner wellread --group wellread --mode 700 /data
COPY --from=build /source/target/release/wellread /usr/local/bin/

USER 10001
# wellread.toml, the database and the signing keys.
VOLUME /data
WORKDIR /data
EXPOSE 8080
# The first process inherits Chromium's ended helpers, and must collect them.
ENTRYPOINT ["tini", "--", "wellread"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
