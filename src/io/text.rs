//! Reading text. TOML and JSON are UTF-8, and are read whole. Games, positions and logs are streamed, and may be
//! compressed, with any line ending, in Unicode or a code page.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use crate::error::{Error, Result, refuse};

/// The longest line, in bytes. A game of 20,000 plies with a comment on every move fits on one.
pub(crate) const LONGEST_LINE: usize = 1 << 20;
/// The encoding is decided from this many bytes at the start.
const ENCODING_SAMPLE: u64 = 1 << 20;

/// Two gigabytes, which is the most that `zstd --long` uses.
const LARGEST_WINDOW_LOG: u32 = 31;

/// A text file's lines, streamed, without their endings.
pub(crate) struct Lines {
    reader: Box<dyn BufRead + Send>,
    path: PathBuf,
    number: usize,
    /// How many bytes have been read, and may be.
    size: usize,
    limit: usize,
    after_carriage_return: bool,
    failed: bool,
    /// A line that has been looked at, and is still to be yielded.
    peeked: Option<String>,
}

impl Lines {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::new(File::open(path).map_err(Error::reading(path))?, path)
    }

    /// Reads from any source. `name` stands for it in messages.
    pub(crate) fn new(source: impl Read + Send + 'static, name: &Path) -> Result<Self> {
        let text = decompress(Box::new(source)).and_then(decode);
        let reader = text.map_err(Error::reading(name))?;
        Ok(Self {
            reader: Box::new(BufReader::new(reader)),
            path: name.to_owned(),
            number: 0,
            size: 0,
            limit: usize::MAX,
            after_carriage_return: false,
            failed: false,
            peeked: None,
        })
    }

    /// Fails once `bytes` have been read. A small compressed file can hold any amount.
    pub(crate) fn at_most(self, bytes: usize) -> Self {
        Self { limit: bytes, ..self }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// `file:line` of the line last read, for messages.
    pub(crate) fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.number)
    }

    /// Skips lines while they are `blank`, and shows the next without taking it. It is empty at the end of the file.
    pub(crate) fn peek_content(&mut self, blank: impl Fn(&str) -> bool) -> Result<&str> {
        self.peeked = self.find(|line| !line.as_ref().is_ok_and(|line| blank(line))).transpose()?;
        Ok(self.peeked.as_deref().unwrap_or_default())
    }

    /// Files joined with `cat` carry a byte-order mark at any line. C strings leave a NUL behind, and DOS an end-of-file character.
    fn clean(&self, line: Vec<u8>) -> Result<String> {
        let mut line = String::from_utf8(line).map_err(|cause| Error::input(cause).at(self.place()))?;
        line.drain(..line.len() - line.trim_start_matches('\u{feff}').len());
        line.truncate(line.trim_end_matches(['\0', '\u{1a}']).len());
        Ok(line)
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        self.number += 1;
        loop {
            let buffer = self.reader.fill_buf().map_err(Error::reading(&self.path))?;
            if buffer.is_empty() {
                self.number -= usize::from(line.is_empty());
                return (!line.is_empty()).then(|| self.clean(line)).transpose();
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let taken = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..taken]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.reader.consume(taken + usize::from(end.is_some()));
            self.size += taken + 1;
            if self.size > self.limit {
                refuse!("{} is larger than the limit of {} bytes", self.path.display(), self.limit);
            }
            if line.len() > LONGEST_LINE {
                refuse!("{}: the line is longer than the limit of {LONGEST_LINE} bytes", self.place());
            }
            if end.is_some() {
                return self.clean(line).map(Some);
            }
        }
    }
}

impl Iterator for Lines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed || self.peeked.is_some() {
            return self.peeked.take().map(Ok);
        }
        let line = self.read_line();
        self.failed = line.is_err();
        line.transpose()
    }
}

/// Refuses a pipe or a device, for work that goes through its input more than once.
pub(crate) fn check_rereadable(path: &Path) -> Result<()> {
    if !std::fs::metadata(path).map_err(Error::reading(path))?.is_file() {
        refuse!("{} is not a plain file, and it has to be read twice", path.display());
    }
    Ok(())
}

/// A whole file of UTF-8, of at most `limit` bytes, without any byte-order mark.
pub(crate) fn read_whole(path: &Path, limit: usize) -> Result<String> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let text = io::read_to_string(file.take(limit as u64 + 1)).map_err(Error::reading(path))?;
    if text.len() > limit {
        refuse!("{} is larger than the limit of {limit} bytes", path.display());
    }
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

type Source = Box<dyn Read + Send>;

/// The first bytes, and the source with nothing taken from it.
fn peek(mut source: Source, bytes: u64) -> io::Result<(Vec<u8>, Source)> {
    let mut head = Vec::new();
    source.by_ref().take(bytes).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

/// The members of a gzip file, one after another. Tapes and `tar` pad the last with zeros.
struct Gzip(Option<GzDecoder<BufReader<Source>>>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

fn decompress(source: Source) -> io::Result<Source> {
    let (head, source) = peek(source, 4)?;
    Ok(match head[..] {
        [0x1f, 0x8b, ..] => Box::new(Gzip(Some(GzDecoder::new(BufReader::new(source))))),
        // The second pattern is a skippable frame, with which parallel compressors begin.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::new(source)?;
            decoder.window_log_max(LARGEST_WINDOW_LOG.min(usize::BITS - 2))?;
            Box::new(decoder)
        }
        [b'P', b'K', 3, 4] | [b'B', b'Z', b'h', b'1'..=b'9'] | [0xfd, b'7', b'z', b'X'] | [b'7', b'z', 0xbc, 0xaf] => {
            return Err(io::Error::other("it is an archive; unpack it, or compress it with gzip or zstd"));
        }
        _ => source,
    })
}

fn decode(source: Source) -> io::Result<Source> {
    let (head, source) = peek(source, ENCODING_SAMPLE)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&head, false);
    let encoding = detector.guess(None, Utf8Detection::Allow);
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(source)))
}

#[cfg(test)]
pub(crate) fn lines_of(bytes: impl Into<Vec<u8>>) -> Lines {
    Lines::new(Cursor::new(bytes.into()), Path::new("sample")).unwrap()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn gzip(text: &str) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    fn with_a_long_window(text: &str) -> Vec<u8> {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder
            .window_log(30)
            .and_then(|()| encoder.write_all(text.as_bytes()))
            .and_then(|()| encoder.flush())
            .unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn files_as_people_save_them_read_like_a_clean_one() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let zstd = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
        for bytes in [
            "Réti\n\ne4\n".into(),
            "\u{feff}Réti\r\n\r\ne4".into(),
            "Réti\r\re4\0\r".into(),
            b"R\xe9ti\n\ne4\n".to_vec(),
            utf16("\u{feff}Réti\r\n\r\ne4\r\n", u16::to_le_bytes),
            utf16("\u{feff}Réti\n\ne4\n", u16::to_be_bytes),
            [gzip("Réti\n"), gzip("\ne4\n")].concat(),
            [gzip("Réti\n\ne4\n"), vec![0; 20_000]].concat(),
            [zstd("Réti\n"), zstd("\ne4\n")].concat(),
            with_a_long_window("Réti\n\ne4\n"),
        ] {
            assert_eq!(lines_of(bytes).collect::<Result<Vec<_>>>().unwrap(), ["Réti", "", "e4"]);
        }
    }

    #[test]
    fn names_are_read_in_their_code_page() {
        for (name, page) in
            [("Ботвинник, Михаил", encoding_rs::WINDOWS_1251), ("Hübner, Jürgen", encoding_rs::WINDOWS_1252)]
        {
            let line = format!("[White \"{name}\"]");
            assert_eq!(lines_of(page.encode(&line).0).next().unwrap().unwrap(), line);
        }
    }

    #[test]
    fn a_whole_file_loses_its_byte_order_mark_and_keeps_to_its_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{feff}a = 1\r\n").unwrap();
        assert_eq!(read_whole(file.path(), 10).unwrap(), "a = 1\r\n");
        assert!(read_whole(file.path(), 9).unwrap_err().to_string().contains("limit of 9 bytes"));
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut lines = Lines::new(io::repeat(b'a'), Path::new("endless")).unwrap();
        assert!(lines.next().unwrap().unwrap_err().to_string().starts_with("endless:1: the line is longer"));
        assert!(lines.next().is_none());
    }

    #[test]
    fn a_cut_archive_is_an_error_and_not_a_short_file() {
        let whole = gzip(&"1. e4 e5\n".repeat(1000));
        let lines = Lines::new(Cursor::new(whole[..whole.len() - 12].to_vec()), Path::new("cut"));
        assert!(lines.and_then(Iterator::collect::<Result<Vec<_>>>).is_err());
    }
}
