/** Offers the contents as a download. */
export async function writeOutput(name: string, contents: string | Uint8Array<ArrayBuffer>): Promise<void> {
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(new Blob([contents])),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
