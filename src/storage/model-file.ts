import { readModelBytes, writeOutput } from "#platform/storage/files";
import { FoldwiseError, quote } from "../common/index.ts";
import { coreOf, familyOf, type Model } from "../learner/index.ts";
import { registerCatalogue } from "../study/index.ts";
import { openModel } from "../validation/index.ts";
import { checkSize, refuseFile, seal, unseal } from "./envelope.ts";
import { checkRecord } from "./record-schema.ts";

/** A path in Node, an address, a file from a page, or the bytes themselves. */
export type ModelSource = string | URL | Blob | Uint8Array | ArrayBuffer;

/** The contents of a model's file, for keeping it in a database or sending it on. */
export async function modelToBytes(model: Model): Promise<Uint8Array<ArrayBuffer>> {
  const { fit } = coreOf(model);
  const { record } = model;
  const state = familyOf(record.spec).complete?.(fit) ?? record.state;
  const { encode } = await import("cborg/extended");
  return seal(encode({ ...record, state }));
}

/** Writes a model to a file, whole or not at all. In a browser, offers it as a download of that name. */
export async function saveModel(model: Model, path: string): Promise<void> {
  if (typeof path !== "string" || path === "") {
    throw new FoldwiseError(
      "bad-option",
      'saveModel needs a model and a path, as in saveModel(model, "mpg.foldwise").',
    );
  }
  await writeOutput(path, await modelToBytes(model));
}

async function download(address: string | URL): Promise<Blob> {
  const response = await fetch(address).catch((cause: Error) => {
    throw new FoldwiseError("file-access", `Cannot fetch ${quote(address)}: ${cause.message}.`, { cause });
  });
  if (response.ok) return response.blob();
  throw new FoldwiseError("file-access", `Cannot fetch ${quote(address)}: the server answered ${response.status}.`);
}

async function bytesOf(source: ModelSource, name: string): Promise<Uint8Array> {
  if (source instanceof Uint8Array) return source;
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Blob) {
    checkSize(name, source.size);
    return new Uint8Array(await source.arrayBuffer());
  }
  if (typeof source === "string" || source instanceof URL) {
    return (await readModelBytes(source)) ?? bytesOf(await download(source), name);
  }
  throw new FoldwiseError("bad-option", "loadModel needs a path, a URL, a Blob or bytes.");
}

/** Opens a saved model. The file is checked in full and holds no code. `Loaded` names the type that you expect. */
export async function loadModel<Loaded extends Model = Model>(source: ModelSource): Promise<Loaded> {
  const name = typeof source === "string" || source instanceof URL ? quote(source) : "the model";
  const body = await unseal(name, await bytesOf(source, name));
  const { decode } = await import("cborg/extended");
  registerCatalogue();
  try {
    return openModel(checkRecord(decode(body))) as Loaded;
  } catch (cause) {
    if (cause instanceof FoldwiseError && cause.code === "unsupported") {
      throw refuseFile(name, `${cause.message} A newer Foldwise may have written it.`, cause);
    }
    throw refuseFile(name, `its contents are not a valid model (${quote((cause as Error).message)}).`, cause);
  }
}
