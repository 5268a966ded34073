//! Undoes a body's Content-Encoding, within a limit on the result.

use std::io::Read;

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

/// What requests offer.
pub const ACCEPTED: &str = "gzip, br";
const MAX_LAYERS: usize = 3;

const BROTLI_BUFFER_BYTES: usize = 32 << 10;
/// Text shrinks to about a fifth, so this much room is made at once.
const USUAL_RATIO: usize = 5;

/// Why a body cannot be decompressed. `Display` completes "The page cannot be read: …".
#[derive(Debug, thiserror::Error)]
pub enum CodingError {
    #[error("it is compressed more than {MAX_LAYERS} times")]
    TooManyLayers,
    #[error("it is compressed in a way that was not asked for")]
    Unknown,
    #[error("its {coding} data is damaged")]
    Damaged {
        coding: String,
        source: std::io::Error,
    },
}

/// The body without its `codings`. The result is cut one byte past `limit`, so that the caller can
/// tell that the body went over.
pub fn decompress(mut body: Vec<u8>, codings: &str, limit: usize) -> Result<Vec<u8>, CodingError> {
    let codings = codings.to_ascii_lowercase();
    let layers: Vec<&str> = codings
        .rsplit(',')
        .map(str::trim)
        .filter(|coding| !is_plain(coding))
        .collect();
    if layers.len() > MAX_LAYERS {
        return Err(CodingError::TooManyLayers);
    }
    for coding in layers {
        if body.is_empty() {
            break;
        }
        let decoder: Box<dyn Read> = match coding {
            "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&body[..])),
            // "deflate" means zlib's wrapping, but some servers leave it out.
            "deflate" if has_zlib_header(&body) => Box::new(ZlibDecoder::new(&body[..])),
            "deflate" => Box::new(DeflateDecoder::new(&body[..])),
            "br" => Box::new(brotli_decompressor::Decompressor::new(
                &body[..],
                BROTLI_BUFFER_BYTES,
            )),
            _ => return Err(CodingError::Unknown),
        };
        let mut plain = Vec::with_capacity((body.len() * USUAL_RATIO).min(limit));
        decoder
            .take(limit as u64 + 1)
            .read_to_end(&mut plain)
            .map_err(|source| CodingError::Damaged {
                coding: coding.into(),
                source,
            })?;
        body = plain;
        if body.len() > limit {
            break;
        }
    }
    Ok(body)
}

/// The low half of zlib's first byte names the method, and 8 is deflate (RFC 1950).
fn has_zlib_header(body: &[u8]) -> bool {
    body.first().is_some_and(|first| first & 0x0F == 8)
}

/// Whether a coding changes nothing. Servers also name a charset as one by mistake.
fn is_plain(coding: &str) -> bool {
    matches!(coding, "" | "identity" | "none")
        || encoding_rs::Encoding::for_label(coding.as_bytes()).is_some()
}
