// A llama model with one block and random weights, in the GGUF format. It knows nothing, but llama.cpp
// loads it, counts with it (a token for each byte), embeds with it and streams from it.

const WIDTH = 64;
const ALIGNMENT = 32;
const TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TOKEN_TYPE = { unknown: 2, control: 3, userDefined: 4, byte: 6 };

export interface TinyModelOptions {
  /** In tokens. */
  window?: number;
  /** Another seed gives another model. */
  seed?: number;
  /** Each is one more token, after those for bytes. */
  words?: string[];
}

export function tinyModel({ window = 2048, seed = 1, words = [] }: TinyModelOptions = {}): Buffer {
  const bytes = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase().padStart(2, '0'));
  const tokens = ['<unk>', '<s>', '</s>', ...bytes.map((hex) => `<0x${hex}>`), ...words];
  const { unknown, control, userDefined, byte } = TOKEN_TYPE;
  const tokenTypes = [unknown, control, control, ...bytes.map(() => byte), ...words.map(() => userDefined)];
  const metadata = Object.entries({
    'general.architecture': [uint32(TYPE.string), string('llama')],
    'llama.context_length': count(window),
    'llama.embedding_length': count(WIDTH),
    'llama.feed_forward_length': count(WIDTH),
    'llama.block_count': count(1),
    'llama.attention.head_count': count(2),
    'llama.attention.layer_norm_rms_epsilon': [uint32(TYPE.float32), floats([1e-5])],
    'llama.pooling_type': count(1),
    'tokenizer.ggml.model': [uint32(TYPE.string), string('llama')],
    'tokenizer.ggml.tokens': list(TYPE.string, tokens.map(string)),
    'tokenizer.ggml.token_type': list(TYPE.int32, tokenTypes.map(uint32)),
  });

  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.5;
  const matrix = (name: string, rows: number, scale: number) => ({
    name,
    shape: [WIDTH, rows],
    data: floats(Array.from({ length: WIDTH * rows }, () => random() * scale)),
  });
  const norm = (name: string) => ({ name, shape: [WIDTH], data: floats(Array(WIDTH).fill(1)) });
  const layers = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const tensors = [
    // The block's weights are small, so texts with the same letters get vectors that are close.
    matrix('token_embd', tokens.length, 1),
    matrix('output', tokens.length, 0.1),
    ...layers.map((layer) => matrix(`blk.0.${layer}`, WIDTH, 0.02)),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map(norm),
  ];

  const head = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(metadata.length)];
  for (const [key, value] of metadata) head.push(string(key), ...value);
  let offset = 0;
  for (const { name, shape, data } of tensors) {
    head.push(
      string(`${name}.weight`),
      uint32(shape.length),
      ...shape.map(uint64),
      uint32(0),
      uint64(offset),
    );
    offset += data.length;
  }
  const padding = Buffer.alloc(-Buffer.concat(head).length & (ALIGNMENT - 1));
  return Buffer.concat([...head, padding, ...tensors.map(({ data }) => data)]);
}

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const floats = (values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const count = (value: number) => [uint32(TYPE.uint32), uint32(value)];
const list = (type: number, values: Buffer[]) => [
  uint32(TYPE.array),
  uint32(type),
  uint64(values.length),
  ...values,
];
