//! Bytes as text, a piece at a time, so that a large file is never in memory beside its table.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding};

use super::Error;
use super::quoting::Follower;

const PIECE_BYTES: usize = 64 * 1024;
/// Guessing is slow, so it sees only this much after the first byte that is not ASCII.
const ENCODING_SAMPLE_BYTES: u64 = 256 * 1024;

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Bytes(&'a [u8]),
    File(&'a Path),
}

impl<'a> Source<'a> {
    pub fn bytes(self) -> io::Result<Cow<'a, [u8]>> {
        match self {
            Source::Bytes(bytes) => Ok(bytes.into()),
            Source::File(path) => std::fs::read(path).map(Cow::Owned),
        }
    }

    pub fn first_bytes(self) -> io::Result<Vec<u8>> {
        self.open()?.bytes().take(8).collect()
    }

    fn open(self) -> io::Result<Box<dyn BufRead + 'a>> {
        Ok(match self {
            Source::Bytes(bytes) => Box::new(bytes),
            Source::File(path) => Box::new(BufReader::with_capacity(PIECE_BYTES, File::open(path)?)),
        })
    }

    fn guess_encoding(self) -> io::Result<&'static Encoding> {
        let mut input = self.open()?;
        while input.fill_buf().map(|piece| !piece.is_empty() && piece.is_ascii())? {
            let length = input.fill_buf()?.len();
            input.consume(length);
        }
        let mut sample = Vec::new();
        let ascii = Encoding::ascii_valid_up_to(input.fill_buf()?) as u64;
        input.by_ref().take(ascii + ENCODING_SAMPLE_BYTES).read_to_end(&mut sample)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, input.fill_buf()?.is_empty());
        Ok(detector.guess(None, Utf8Detection::Allow))
    }
}

/// The text in `bytes`, whatever their encoding.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    Text::new(Source::Bytes(bytes), None)?.start(u64::MAX)
}

pub(super) struct Text<'a> {
    source: Source<'a>,
    pub encoding: &'static Encoding,
    /// Set where padding is to be left out as the text is read.
    pub padding: Option<Follower>,
}

impl<'a> Text<'a> {
    pub fn new(source: Source<'a>, label: Option<&str>) -> Result<Text<'a>, Error> {
        let named = |label: &str| Encoding::for_label(label.as_bytes()).ok_or(Error::UnknownEncoding(label.to_owned()));
        let encoding = match (label.map(named).transpose()?, Encoding::for_bom(source.open()?.fill_buf()?)) {
            (_, Some((marked, _))) => marked,
            (Some(named), None) => named,
            (None, None) => source.guess_encoding()?,
        };
        Ok(Text { source, encoding, padding: None })
    }

    /// The text as UTF-8.
    pub fn open(&self) -> io::Result<impl Read + 'a> {
        let decoder = Some(self.encoding.new_decoder_with_bom_removal());
        Ok(Decoding { input: self.source.open()?, decoder, padding: self.padding, piece: Cursor::default() })
    }

    /// The first `length` bytes of the text, or all of it.
    pub fn start(&self, length: u64) -> Result<String, Error> {
        let mut bytes = Vec::new();
        self.open()?.take(length).read_to_end(&mut bytes)?;
        // The cut may fall inside a character.
        Ok(String::from_utf8(bytes).unwrap_or_else(|cut| String::from_utf8_lossy(cut.as_bytes()).into_owned()))
    }

    /// The line, from 1, of the first character at or after `offset` that is not a line break.
    pub fn line_at(&self, offset: u64) -> u64 {
        let bytes = self.open().into_iter().flat_map(|text| BufReader::new(text).bytes().map_while(Result::ok));
        let (mut line, mut previous) = (1, 0);
        for (_, byte) in (0..).zip(bytes).take_while(|(at, byte)| *at < offset || matches!(byte, b'\r' | b'\n')) {
            line += u64::from(byte == b'\r' || byte == b'\n' && previous != b'\r');
            previous = byte;
        }
        line
    }
}

struct Decoding<'a> {
    input: Box<dyn BufRead + 'a>,
    /// None once the input has ended.
    decoder: Option<Decoder>,
    padding: Option<Follower>,
    piece: Cursor<String>,
}

impl Read for Decoding<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let (true, Some(decoder)) = (self.piece.fill_buf()?.is_empty(), &mut self.decoder) {
            let bytes = self.input.fill_buf()?;
            let is_last = bytes.is_empty();
            let mut text = String::with_capacity(PIECE_BYTES);
            let (outcome, used) = decoder.decode_to_string_without_replacement(bytes, &mut text, is_last);
            if matches!(outcome, DecoderResult::Malformed(..)) {
                return Err(io::Error::other(Error::NotText(decoder.encoding().name())));
            } else if text.contains('\0') {
                return Err(io::Error::other(Error::HoldsNul));
            }
            if let Some(padding) = &mut self.padding {
                text.retain(|character| padding.keeps(character));
            }
            self.input.consume(used);
            self.piece = Cursor::new(text);
            self.decoder.take_if(|_| is_last);
        }
        self.piece.read(out)
    }
}
