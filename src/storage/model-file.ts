import { writeOutput } from "#platform/storage/files";
import { FoldwiseError, quote } from "../common/index.ts";
import { coreOf, familyOf, type Model, type ModelRecord } from "../learner/index.ts";
import { loadFamily } from "../study/index.ts";
import { readBytes, type TableSource } from "../table/index.ts";
import { openModel } from "../validation/index.ts";
import { LARGEST_FILE_BYTES, refuseFile, seal, unseal } from "./envelope.ts";
import { checkRecord } from "./record-schema.ts";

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

function blamingFile<Result>(name: string, open: () => Result): Result {
  try {
    return open();
  } catch (cause) {
    if (cause instanceof FoldwiseError && cause.code === "unsupported") {
      throw refuseFile(name, `${cause.message} A newer Foldwise may have written it.`, cause);
    }
    throw refuseFile(name, `its contents are not a valid model (${quote((cause as Error).message)}).`, cause);
  }
}

/** Opens a model from a path, URL, Blob or bytes. It is checked in full and holds no code. `Loaded` names the type that you expect. */
export async function loadModel<Loaded extends Model = Model>(source: TableSource): Promise<Loaded> {
  const { name, bytes } = await readBytes(source, LARGEST_FILE_BYTES, "No model file is that large.");
  const body = await unseal(name, bytes);
  const { decode } = await import("cborg/extended");
  const contents = blamingFile(name, () => decode(body) as Partial<ModelRecord> | null);
  await loadFamily(contents?.spec?.family);
  return blamingFile(name, () => openModel(checkRecord(contents)) as Loaded);
}
