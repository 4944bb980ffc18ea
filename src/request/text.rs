//! The one place where the bytes of a file become text.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Reads UTF-8, or UTF-16 with a byte-order mark. Anything else is Windows-1252, which Excel saves by default.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0, Cow::Borrowed)
}

pub(crate) fn read_file(path: &Path) -> io::Result<String> {
    Ok(decode(&std::fs::read(path)?).into_owned())
}

/// A stream that can be cut at any ASCII byte, for [`decode`] to read each piece. UTF-16 comes out as UTF-8.
pub(crate) type Stream<R> = DecodeReaderBytes<R, Vec<u8>>;

pub(crate) fn stream<R: Read>(input: R) -> Stream<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_whole_or_as_a_stream() {
        let (text, marked) = ("Départ\r\n1 2\r\n3 •", "\u{feff}Départ\r\n1 2\r\n3 •");
        let files: [Vec<u8>; 5] = [
            text.into(),
            marked.into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            b"D\xe9part\r\n1 2\r\n3 \x95".into(),
        ];
        for file in files {
            let mut streamed = Vec::new();
            stream(&file[..]).read_to_end(&mut streamed).unwrap();
            assert_eq!([decode(&file), decode(&streamed)], [text, text]);
        }
    }
}
