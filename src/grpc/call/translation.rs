//! Between the messages that a caller sends and reads, which may be JSON or gzip, and the plain protobuf of the
//! handlers. A plain call passes untouched.
//!
//! tonic's own gzip would pack the shortest replies too, and would unpack outside the memory budget.

use std::io::{Read, Write};
use std::sync::Arc;

use bytes::{Buf, Bytes, BytesMut};
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use futures_util::{StreamExt, stream};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, BodyStream, Either, StreamBody};
use prost::Message;
use prost_reflect::{MessageDescriptor, MethodDescriptor};
use tonic::Status;
use tonic::body::Body;
use tonic::metadata::MetadataValue;

use super::Call;
use super::prefix::{PREFIX_BYTES, Prefix, messages};
use super::request_body::RequestBody;
use crate::grpc::{json, schema};
use crate::request::FieldError;
use crate::service::Refusal;

pub(in crate::grpc) const GRPC_ENCODING: HeaderName = HeaderName::from_static("grpc-encoding");
pub(in crate::grpc) const GRPC_ACCEPT_ENCODING: HeaderName = HeaderName::from_static("grpc-accept-encoding");
const GZIP: &str = "gzip";

/// A shorter message crosses most networks in less time than it takes to pack.
const MIN_PACKED_BYTES: usize = 4 << 10;

/// A message is unpacked this much at a time, and each step must fit the limits.
const UNPACKING_STEP_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::grpc) enum Format {
    Proto,
    Json,
}

/// What a call's content type says of its messages.
#[derive(Clone, Copy, Debug)]
pub(in crate::grpc) struct Dialect {
    pub format: Format,
    /// Whether each request message has a [`Prefix`]. If not, the body is one message. Replies always have one.
    pub is_framed: bool,
}

#[derive(Debug)]
pub(in crate::grpc) struct Translation {
    /// The method, if its messages are JSON.
    json: Option<MethodDescriptor>,
    is_framed: bool,
    unpacks: bool,
    packs: bool,
}

impl Translation {
    pub fn new(dialect: Dialect, request: &mut Request<Body>) -> Result<Self, Status> {
        let json =
            (dialect.format == Format::Json).then(|| schema::method(request.uri().path())).transpose()?;
        // It is taken out, as tonic would refuse it.
        let unpacks = match request.headers_mut().remove(GRPC_ENCODING) {
            None => false,
            Some(name) if name.as_bytes().eq_ignore_ascii_case(b"identity") => false,
            Some(name) if name.as_bytes().eq_ignore_ascii_case(GZIP.as_bytes()) => true,
            Some(_) => {
                let mut status =
                    Status::unimplemented("that compression is not supported; use gzip or identity");
                status.metadata_mut().insert("grpc-accept-encoding", MetadataValue::from_static(GZIP));
                return Err(status);
            }
        };
        Ok(Self { json, is_framed: dialect.is_framed, unpacks, packs: accepts_gzip(request.headers()) })
    }

    /// The body for the handler's decoder.
    pub fn request(&self, body: Body, call: Arc<Call>) -> Either<RequestBody, Body> {
        if self.is_framed && !self.unpacks && self.json.is_none() {
            return Either::Left(RequestBody::new(body, call, true));
        }
        let reader = Reader {
            body: Some(RequestBody::new(body, Arc::clone(&call), self.is_framed)),
            buffer: BytesMut::new(),
            call,
            json: self.json.as_ref().map(MethodDescriptor::input),
            is_framed: self.is_framed,
            unpacks: self.unpacks,
        };
        let frames = stream::try_unfold(reader, async |mut reader| {
            Ok::<_, Status>(reader.next().await?.map(|message| (Frame::data(message), reader)))
        });
        Either::Right(Body::new(StreamBody::new(frames.fuse())))
    }

    /// The reply as the caller wants it.
    pub fn response(&self, mut response: Response<Body>) -> Response<Body> {
        let (json, packs) = (self.json.as_ref().map(MethodDescriptor::output), self.packs);
        let headers = response.headers_mut();
        if self.unpacks {
            headers.insert(GRPC_ACCEPT_ENCODING, HeaderValue::from_static(GZIP));
        }
        if !packs && json.is_none() || headers.contains_key(Status::GRPC_STATUS) {
            return response;
        }
        if packs {
            headers.insert(GRPC_ENCODING, HeaderValue::from_static(GZIP));
        }
        if json.is_some() {
            headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc+json"));
        }
        let translate = move |frame: Result<Frame<Bytes>, Status>| match frame?.into_data() {
            Ok(data) => {
                Ok::<_, Status>(Frame::data(rewrite(data, json.as_ref(), packs).ok_or(Refusal::Panicked)?))
            }
            Err(trailers) => Ok(trailers),
        };
        response.map(|body| Body::new(StreamBody::new(BodyStream::new(body).map(translate))))
    }
}

/// The list may be HTTP's, where a weight of zero refuses a coding.
fn accepts_gzip(headers: &HeaderMap) -> bool {
    let lists = headers.get_all(GRPC_ACCEPT_ENCODING).iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|entry| {
        let (name, weight) = entry.split_once(';').unwrap_or((entry, ""));
        let is_refused = weight.split_once('=').is_some_and(|(_, weight)| weight.trim().parse() == Ok(0.0));
        name.trim().eq_ignore_ascii_case(GZIP) && !is_refused
    })
}

/// Translates a frame of a reply, which holds whole messages. `None` is a bug.
fn rewrite(frame: Bytes, json: Option<&MessageDescriptor>, packs: bool) -> Option<Bytes> {
    let is_worth_packing = |message: &[u8]| packs && message.len() >= MIN_PACKED_BYTES;
    if json.is_none() && !messages(&frame).any(is_worth_packing) {
        return Some(frame);
    }
    let mut rewritten = Vec::with_capacity(MIN_PACKED_BYTES / 4);
    for message in messages(&frame) {
        let start = rewritten.len() + PREFIX_BYTES;
        rewritten.resize(start, 0);
        match json {
            Some(kind) => json::write(kind, message, &mut rewritten)?,
            None => rewritten.extend_from_slice(message),
        }
        let is_packed = is_worth_packing(&rewritten[start..]);
        if is_packed {
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(&rewritten[start..]).ok()?;
            rewritten.truncate(start);
            rewritten.append(&mut packer.finish().ok()?);
        }
        let prefix = Prefix { flags: is_packed.into(), length: rewritten.len() - start };
        rewritten[start - PREFIX_BYTES..start].copy_from_slice(&prefix.to_bytes());
    }
    // The memory that a stalled reader holds is counted by the frame's length.
    if rewritten.capacity() > MIN_PACKED_BYTES {
        rewritten.shrink_to_fit();
    }
    Some(rewritten.into())
}

/// Translates a request one message at a time, and only as the handler asks for them.
struct Reader {
    /// `None` once it has ended.
    body: Option<RequestBody>,
    buffer: BytesMut,
    call: Arc<Call>,
    json: Option<MessageDescriptor>,
    is_framed: bool,
    unpacks: bool,
}

impl Reader {
    async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        loop {
            if self.is_framed
                && let Some(Prefix { flags, length }) = Prefix::of(&self.buffer)
                && self.buffer.len() - PREFIX_BYTES >= length
            {
                self.buffer.advance(PREFIX_BYTES);
                let message = self.take(length);
                return self.translate(flags, message).map(Some);
            }
            let Some(body) = &mut self.body else { return Ok(None) };
            if let Some(frame) = body.frame().await.transpose()? {
                self.buffer.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
                continue;
            }
            self.body = None;
            let rest = self.take(self.buffer.len());
            return match (self.is_framed, rest.is_empty()) {
                (false, _) => self.translate(self.unpacks.into(), rest).map(Some),
                (true, true) => Ok(None),
                (true, false) => Err(FieldError::new("request", "it ends in the middle of a message").into()),
            };
        }
    }

    fn take(&mut self, length: usize) -> Bytes {
        let message = self.buffer.split_to(length).freeze();
        if self.buffer.is_empty() {
            // Or its spare room would keep the message's bytes alive.
            self.buffer = BytesMut::new();
        }
        message
    }

    /// Each form of the message is freed once the next is made, so that no more than two are in memory.
    fn translate(&self, flags: u8, mut message: Bytes) -> Result<Bytes, Status> {
        match flags {
            0 => {}
            1 if self.unpacks => message = self.unpack(&message)?,
            _ => {
                return Err(Status::internal(
                    "a message's flags say that it is packed, but no header says with gzip",
                ));
            }
        }
        if let Some(kind) = &self.json {
            let read = json::read(kind, &message)?;
            drop(message);
            message = read.encode_to_vec().into();
        }
        Ok(Prefix::frame(0, &message))
    }

    fn unpack(&self, packed: &[u8]) -> Result<Bytes, Status> {
        let (mut unpacker, mut message) = (MultiGzDecoder::new(packed), Vec::new());
        let limit = self.call.service.limits.max_message_size;
        let refuse =
            |error| FieldError::new("request", format!("it is marked as gzip, but does not unpack: {error}"));
        // Clients do not pack an empty message.
        while !packed.is_empty()
            && (&mut unpacker).take(UNPACKING_STEP_BYTES).read_to_end(&mut message).map_err(refuse)? > 0
        {
            if message.len() > limit {
                return Err(Refusal::UnpackedTooLarge(limit).into());
            }
            self.call.make_room(message.len())?;
        }
        Ok(message.into())
    }
}
