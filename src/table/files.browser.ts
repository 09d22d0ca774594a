export async function readBytes(path: string): Promise<ArrayBuffer> {
  return (await fetch(path)).arrayBuffer();
}
