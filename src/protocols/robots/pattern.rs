//! Path patterns with `*` and `$`, matched without backtracking.

use memchr::memmem;
use url::{Position, Url};

/// An address's path and query, in the form that patterns are compared with.
pub struct Target(Vec<u8>);

impl Target {
    pub fn of(url: &Url) -> Self {
        Self(normalise(
            url[Position::BeforePath..Position::AfterQuery].as_bytes(),
            b"",
        ))
    }
}

#[derive(Clone, Debug)]
pub struct Pattern {
    /// Normalised, with `*` only as the wildcard.
    bytes: Vec<u8>,
    anchored: bool,
}

impl Pattern {
    pub fn new(written: &[u8]) -> Self {
        let open = written.strip_suffix(b"$");
        Self {
            bytes: normalise(open.unwrap_or(written), b"*"),
            anchored: open.is_some(),
        }
    }

    /// How specific the pattern is.
    pub fn len(&self) -> usize {
        self.bytes.len() + usize::from(self.anchored)
    }

    pub fn matches(&self, target: &Target) -> bool {
        let mut pieces = self.bytes.split(|byte| *byte == b'*');
        let Some(mut rest) = target.0.strip_prefix(pieces.next().unwrap_or_default()) else {
            return false;
        };
        let Some(last) = pieces.next_back() else {
            return !self.anchored || rest.is_empty();
        };
        // The earliest place for each piece leaves the most room for those after it.
        for piece in pieces {
            let Some(at) = memmem::find(rest, piece) else {
                return false;
            };
            rest = &rest[at + piece.len()..];
        }
        if self.anchored {
            rest.ends_with(last)
        } else {
            memmem::find(rest, last).is_some()
        }
    }
}

/// One spelling for each byte: unreserved and reserved characters bare, the rest as upper-case
/// escapes. An escaped reserved character stays escaped, since `%2F` is not `/`. Literal `*` and
/// `$` are escaped unless in `special`.
fn normalise(written: &[u8], special: &[u8]) -> Vec<u8> {
    let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    let mut out = Vec::with_capacity(written.len());
    let mut rest = written;
    while let [first, tail @ ..] = rest {
        let (byte, bare) = match escaped(rest) {
            Some(byte) => {
                rest = &rest[3..];
                (byte, is_unreserved(byte))
            }
            None => {
                rest = tail;
                // `'` is left out: the URL parser escapes it in a query but not in a path.
                let is_reserved = b":/?#[]@!&()+,;=%".contains(first);
                let bare = is_unreserved(*first) || is_reserved || special.contains(first);
                (*first, bare)
            }
        };
        if bare {
            out.push(byte);
        } else {
            out.extend(percent_encoding::percent_encode_byte(byte).bytes());
        }
    }
    out
}

fn escaped(bytes: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = *bytes else {
        return None;
    };
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}
