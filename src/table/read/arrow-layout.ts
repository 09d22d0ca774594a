// Flechette trusts the lengths in a file's metadata, and one damaged byte can make it list billions of fields.
// The slots below are those of Arrow's Message.fbs, Schema.fbs and File.fbs.

const CONTINUATION = -1;
const FILE_MAGIC_BYTES = 6;
const BLOCK_BYTES = 24;
const [SCHEMA, DICTIONARY_BATCH] = [1, 2];

/** Follows FlatBuffers offsets. Whatever lies outside the file throws. */
class Walker {
  readonly view: DataView;
  /** A sound file has fewer list items than bytes, so this also stops lists that hold themselves. */
  #itemsLeft: number;

  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#itemsLeft = bytes.length / 4;
  }

  follow(position: number): number {
    return position && position + this.view.getInt32(position, true);
  }

  /** The position of a table's field, or 0 when it is absent. */
  slot(table: number, index: number): number {
    if (table === 0) return 0;
    const layout = table - this.view.getInt32(table, true);
    const entry = 4 + 2 * index;
    const offset = entry < this.view.getInt16(layout, true) ? this.view.getInt16(layout + entry, true) : 0;
    return offset && table + offset;
  }

  /** The positions of a list's items. */
  list(table: number, index: number, itemBytes = 4): number[] {
    const start = this.follow(this.slot(table, index));
    const length = start && this.view.getUint32(start, true);
    this.#itemsLeft -= length;
    if (this.#itemsLeft < 0) throw new RangeError("A list is longer than the file.");
    return Array.from({ length }, (_, item) => start + 4 + item * itemBytes);
  }

  /** Walks a schema, whose fields are in slot 1, or a field, whose children are in slot 5. Metadata comes next. */
  fields(table: number, index: number): void {
    for (const item of this.list(table, index)) this.fields(this.follow(item), 5);
    this.list(table, index + 1);
  }

  /** Walks the message at `start`, and returns where the next one starts. */
  message(start: number): number {
    const prefix = start + (this.view.getInt32(start, true) === CONTINUATION ? 4 : 0);
    const size = this.view.getUint32(prefix, true);
    if (size === 0) return Infinity;
    const message = this.follow(prefix + 4);
    const kind = this.view.getUint8(this.slot(message, 1));
    const header = this.follow(this.slot(message, 2));
    const batch = kind === DICTIONARY_BATCH ? this.follow(this.slot(header, 1)) : header;
    if (kind === SCHEMA) this.fields(header, 1);
    else for (const index of [1, 2, 4]) this.list(batch, index);
    this.list(message, 4);
    const bodySize = this.slot(message, 3);
    return prefix + 4 + size + (bodySize && Number(this.view.getBigUint64(bodySize, true)));
  }
}

/** Throws unless every list in the metadata of an Arrow file or stream fits in it. */
export function checkArrowLayout(bytes: Uint8Array): void {
  const walker = new Walker(bytes);
  const { view } = walker;
  if (String.fromCharCode(...bytes.subarray(0, FILE_MAGIC_BYTES)) !== "ARROW1") {
    for (let start = 0; start < bytes.length; ) start = walker.message(start);
    return;
  }
  const footerEnd = bytes.length - FILE_MAGIC_BYTES - 4;
  const footer = walker.follow(footerEnd - view.getInt32(footerEnd, true));
  walker.fields(walker.follow(walker.slot(footer, 1)), 1);
  walker.list(footer, 4);
  for (const block of [2, 3].flatMap((index) => walker.list(footer, index, BLOCK_BYTES))) {
    walker.message(Number(view.getBigUint64(block, true)));
  }
}
