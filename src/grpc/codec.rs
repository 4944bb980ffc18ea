//! The server's protobuf codec. It differs from tonic's in its buffers, and in blaming the caller for a request
//! that does not decode.

use std::marker::PhantomData;

use bytes::{Buf, BufMut};
use prost::Message;

use tonic::Status;
use tonic::codec::{BufferSettings, Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

use crate::request::FieldError;

/// A stream's messages are gathered into frames of about this size.
pub(super) const FRAME_BYTES: usize = 16 << 10;

/// Enough for a small board's whole call.
const FIRST_BUFFER_BYTES: usize = 1000;

/// A message that is in its wire format already.
#[derive(Debug)]
pub struct Encoded(pub Vec<u8>);

impl Encoded {
    pub fn of(message: &impl Message) -> Self {
        // prost writes most fields a byte at a time, which is quickest into a plain slice.
        let mut bytes = vec![0; message.encoded_len()];
        message.encode_raw(&mut bytes.as_mut_slice());
        Self(bytes)
    }
}

impl<M: Message> From<M> for Encoded {
    fn from(message: M) -> Self {
        Self::of(&message)
    }
}

#[derive(Debug)]
pub struct ServerCodec<Response, Request>(PhantomData<fn(Response) -> Request>);

impl<Response, Request> Default for ServerCodec<Response, Request> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Response: Into<Encoded> + Send + 'static, Request: Message + Default + 'static> Codec
    for ServerCodec<Response, Request>
{
    type Encode = Response;
    type Decode = Request;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self::default()
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Response: Into<Encoded>, Request> Encoder for ServerCodec<Response, Request> {
    type Item = Response;
    type Error = Status;

    fn encode(&mut self, response: Response, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&response.into().0);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(FIRST_BUFFER_BYTES, FRAME_BYTES)
    }
}

impl<Response, Request: Message + Default> Decoder for ServerCodec<Response, Request> {
    type Item = Request;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Request>, Status> {
        let refuse =
            |error| FieldError::new("request", format!("{error}; check the client's copy of solver.proto"));
        let bytes = buffer.copy_to_bytes(buffer.remaining());
        Ok(Some(Request::decode(&*bytes).map_err(refuse)?))
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(FIRST_BUFFER_BYTES, FRAME_BYTES)
    }
}
