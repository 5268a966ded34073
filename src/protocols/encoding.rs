//! Undoes a body's Content-Encoding, within a limit on the result.

use std::io::Read;

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

/// What requests offer.
pub const ACCEPTED: &str = "gzip, br";
const MAX_LAYERS: usize = 3;

/// The body without its `codings`, cut one byte past `limit` so that the caller can tell that it went over. An error
/// completes "The page cannot be read: …".
pub fn decompress(mut body: Vec<u8>, codings: &str, limit: usize) -> Result<Vec<u8>, String> {
    let codings = codings.to_ascii_lowercase();
    let layers: Vec<&str> = codings
        .rsplit(',')
        .map(str::trim)
        .filter(|coding| !is_plain(coding))
        .collect();
    if layers.len() > MAX_LAYERS {
        return Err(format!("it is compressed more than {MAX_LAYERS} times"));
    }
    for coding in layers {
        if body.is_empty() {
            break;
        }
        let decoder: Box<dyn Read> = match coding {
            "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&body[..])),
            // "deflate" means zlib's wrapping, but some servers leave it out.
            "deflate" if body[0] & 0x0F == 8 => Box::new(ZlibDecoder::new(&body[..])),
            "deflate" => Box::new(DeflateDecoder::new(&body[..])),
            "br" => Box::new(brotli_decompressor::Decompressor::new(&body[..], 32 << 10)),
            _ => return Err("it is compressed in a way that was not asked for".into()),
        };
        let mut plain = Vec::with_capacity((body.len() * 5).min(limit));
        decoder
            .take(limit as u64 + 1)
            .read_to_end(&mut plain)
            .map_err(|_| format!("its {coding} data is damaged"))?;
        body = plain;
        if body.len() > limit {
            break;
        }
    }
    Ok(body)
}

/// Servers also put a charset here by mistake.
fn is_plain(coding: &str) -> bool {
    matches!(coding, "" | "identity" | "none")
        || encoding_rs::Encoding::for_label(coding.as_bytes()).is_some()
}
