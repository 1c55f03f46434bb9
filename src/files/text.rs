//! Text decoding by byte order mark, and encoding an edited text as its file was.

use std::collections::{HashMap, VecDeque};

const BYTE_ORDER_MARK: &str = "\u{feff}";
const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// How a text file is encoded. UTF-16 is known only by its byte order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// With no byte order mark.
    Utf8,
    /// As Notepad used to save it.
    Utf8WithBom,
    /// As Windows PowerShell saves it.
    Utf16Le,
    /// Big-endian.
    Utf16Be,
}

impl Encoding {
    /// encoding_rs has no encoder for UTF-16.
    fn encode(self, text: &str) -> Vec<u8> {
        let utf16 = BYTE_ORDER_MARK.encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => [BYTE_ORDER_MARK, text].concat().into(),
            Self::Utf16Le => utf16.flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => utf16.flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The contents of a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// Without the byte order mark, and with the file's own line ends.
    pub text: String,
    pub encoding: Encoding,
    /// Whether some bytes were not valid in the encoding, and have become U+FFFD.
    pub is_malformed: bool,
}

impl Text {
    /// Reads UTF-8, or UTF-16 that has a byte order mark.
    pub fn decode(bytes: &[u8]) -> Self {
        let (text, found, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let encoding = if found == encoding_rs::UTF_16LE {
            Encoding::Utf16Le
        } else if found == encoding_rs::UTF_16BE {
            Encoding::Utf16Be
        } else if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) {
            Encoding::Utf8WithBom
        } else {
            Encoding::Utf8
        };
        Self { text: text.into_owned(), encoding, is_malformed }
    }

    /// `new`, which is an edited copy of this text, in its encoding. `bytes` are what it was decoded from. A line with
    /// invalid bytes gets them back, and if such a line has changed, the result is `None`.
    pub(super) fn encode_edited(&self, bytes: &[u8], new: &str) -> Option<Vec<u8>> {
        if !self.is_malformed {
            return Some(self.encoding.encode(new));
        }
        let old_lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let mut invalid_lines = old_lines.filter(|line| String::from_utf8_lossy(line).contains(REPLACEMENT));
        let mut result = Vec::new();
        for line in new.split_inclusive('\n') {
            let is_same = |old: &&[u8]| String::from_utf8_lossy(old) == line;
            result.extend(if line.contains(REPLACEMENT) { invalid_lines.find(is_same)? } else { line.as_bytes() });
        }
        (self.encoding == Encoding::Utf8).then_some(result)
    }

    /// `new` in this text's encoding. A line that is in both keeps its line end, and any other gets the commoner one.
    pub(super) fn encode_replacement(&self, new: &str) -> Vec<u8> {
        let mut old_ends: HashMap<&str, VecDeque<&str>> = HashMap::new();
        for (line, end) in self.text.split_inclusive('\n').filter_map(split_line_end) {
            old_ends.entry(line).or_default().push_back(end);
        }
        let is_mostly_crlf = 2 * self.text.matches("\r\n").count() > self.text.matches('\n').count();
        let usual_end = if is_mostly_crlf { "\r\n" } else { "\n" };

        let mut text = String::with_capacity(new.len());
        for whole_line in new.split_inclusive('\n') {
            match split_line_end(whole_line) {
                Some((line, _)) => {
                    text.push_str(line);
                    text.push_str(old_ends.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(usual_end));
                }
                None => text.push_str(whole_line),
            }
        }
        self.encoding.encode(&text)
    }
}

/// A line and its line end, or `None` for a last line that has none.
fn split_line_end(line: &str) -> Option<(&str, &'static str)> {
    ["\r\n", "\n"].into_iter().find_map(|end| Some((line.strip_suffix(end)?, end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_is_read_and_written_back() {
        for (bytes, encoding) in [
            (&b"\xc3\xa9\r\n\xf0\x9f\x8c\x8b"[..], Encoding::Utf8),
            (b"\xef\xbb\xbf\xc3\xa9\r\n\xf0\x9f\x8c\x8b", Encoding::Utf8WithBom),
            (b"\xff\xfe\xe9\0\r\0\n\0\x3c\xd8\x0b\xdf", Encoding::Utf16Le),
            (b"\xfe\xff\0\xe9\0\r\0\n\xd8\x3c\xdf\x0b", Encoding::Utf16Be),
        ] {
            let decoded = Text::decode(bytes);
            assert_eq!(decoded, Text { text: "é\r\n🌋".into(), encoding, is_malformed: false });
            assert_eq!(decoded.encode_replacement("é\n🌋"), bytes);
        }
        assert!(Text::decode(b"caf\xe9").is_malformed);
    }

    #[test]
    fn mixed_line_ends_stay_with_their_lines() {
        let old = Text::decode(b"a\r\nb\n\r\nc\r\n\nd\r\n");
        assert_eq!(old.encode_replacement("a\nnew\nb\n\nC\n\nd\n"), b"a\r\nnew\r\nb\n\r\nC\r\n\nd\r\n");
    }
}
