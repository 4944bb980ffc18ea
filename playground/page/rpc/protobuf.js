// The protobuf wire format, for the field types that the service uses.
// Messages are plain objects shaped like proto JSON, so a request prints as grpcurl expects it.

/**
 * @typedef {"int" | "bool" | "string" | "bytes" | "duration"} Scalar
 * @typedef {Scalar | { values: readonly string[] } | { fields: Schema }} Type
 * @typedef {[number: number, type: Type, repeated?: "repeated"]} Field
 * @typedef {Record<string, Field>} Schema
 * @typedef {Record<string, unknown>} Message
 */

const VARINT = 0;
const FIXED_64 = 1;
const DELIMITED = 2;
const FIXED_32 = 5;

/** @type {Schema} */
const DURATION = { seconds: [1, "int"], nanos: [2, "int"] };

/** @param {Type} type */
const isVarint = (type) => (typeof type === "string" ? type === "int" || type === "bool" : "values" in type);

/**
 * @param {Schema} schema
 * @param {Message} message
 * @returns {Uint8Array}
 */
export function encode(schema, message) {
  /** @type {number[]} */
  const out = [];
  for (const [name, [number, type, repeated]] of Object.entries(schema)) {
    const value = message[name];
    if (value === undefined) continue;
    for (const item of repeated ? /** @type {unknown[]} */ (value) : [value]) {
      if (isVarint(type)) {
        writeVarint(out, number * 8 + VARINT);
        writeVarint(out, toInteger(type, item));
      } else {
        const bytes = toBytes(type, item);
        writeVarint(out, number * 8 + DELIMITED);
        writeVarint(out, bytes.length);
        for (const byte of bytes) out.push(byte);
      }
    }
  }
  return Uint8Array.from(out);
}

/**
 * @param {number[]} out
 * @param {number} value
 */
function writeVarint(out, value) {
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 0x7fn; rest >>= 7n) out.push(Number(rest & 0x7fn) | 0x80);
  out.push(Number(rest));
}

/**
 * @param {Type} type
 * @param {unknown} value
 */
function toInteger(type, value) {
  return typeof type === "object" && "values" in type ? type.values.indexOf(String(value)) : Number(value);
}

/**
 * @param {Type} type
 * @param {unknown} value
 * @returns {Uint8Array}
 */
function toBytes(type, value) {
  if (typeof type === "object" && "fields" in type)
    return encode(type.fields, /** @type {Message} */ (value));
  if (type === "bytes") return /** @type {Uint8Array} */ (value);
  if (type === "string") return new TextEncoder().encode(String(value));
  const nanos = Math.round(parseFloat(String(value)) * 1e9);
  return encode(DURATION, { seconds: Math.trunc(nanos / 1e9), nanos: nanos % 1e9 });
}

class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.offset = 0;
  }

  get done() {
    return this.offset === this.bytes.length;
  }

  /** @param {number} count */
  take(count) {
    if (count < 0 || this.offset + count > this.bytes.length) throw new Error("A message is cut short.");
    return this.bytes.subarray(this.offset, (this.offset += count));
  }

  /** Exact up to 2^53 either side of zero, which covers every number that the page reads. */
  varint() {
    const start = this.offset;
    let value = 0;
    for (let scale = 1, more = true; more; scale *= 0x80) {
      if (this.done) throw new Error("A message is cut short.");
      const byte = this.bytes[this.offset++];
      value += (byte & 0x7f) * scale;
      more = byte > 0x7f;
    }
    if (Number.isSafeInteger(value)) return value;
    const groups = this.bytes.subarray(start, this.offset);
    const wide = groups.reduceRight((high, byte) => (high << 7n) | BigInt(byte & 0x7f), 0n);
    return Number(BigInt.asIntN(64, wide));
  }

  /** @param {number} wireType */
  value(wireType) {
    if (wireType === VARINT) return this.varint();
    if (wireType === DELIMITED) return this.take(this.varint());
    if (wireType === FIXED_64) return this.take(8);
    if (wireType === FIXED_32) return this.take(4);
    throw new Error(`A message has the unknown wire type ${wireType}.`);
  }
}

/**
 * Fields that the schema lacks are skipped, and fields that were not sent stay undefined.
 * @param {Schema} schema
 * @param {Uint8Array} bytes
 * @returns {Message}
 */
export function decode(schema, bytes) {
  /** @type {Message} */
  const message = {};
  const reader = new Reader(bytes);
  while (!reader.done) {
    const tag = reader.varint();
    const raw = reader.value(tag & 7);
    const name = nameOf(schema, tag >>> 3);
    if (name === undefined) continue;
    const [, type, repeated] = schema[name];
    if (!repeated) {
      message[name] = fromWire(type, raw);
      continue;
    }
    const list = /** @type {unknown[]} */ (message[name] ??= []);
    if (isVarint(type) && typeof raw !== "number") {
      for (const packed = new Reader(raw); !packed.done;) list.push(fromWire(type, packed.varint()));
    } else {
      list.push(fromWire(type, raw));
    }
  }
  return message;
}

/**
 * @param {Schema} schema
 * @param {number} number
 */
function nameOf(schema, number) {
  for (const name in schema) if (schema[name][0] === number) return name;
  return undefined;
}

/**
 * @param {Type} type
 * @param {number | Uint8Array} raw
 * @returns {unknown}
 */
function fromWire(type, raw) {
  if (typeof raw === "number") {
    if (typeof type === "object" && "values" in type) return type.values[raw];
    return type === "bool" ? raw !== 0 : raw;
  }
  if (typeof type === "object" && "fields" in type) return decode(type.fields, raw);
  if (type === "bytes") return raw;
  if (type === "string") return new TextDecoder().decode(raw);
  const { seconds = 0, nanos = 0 } = decode(DURATION, raw);
  return `${(Number(seconds) + Number(nanos) / 1e9).toFixed(9)}s`;
}
