import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Picture } from "foldwise/plot";

/** Writes each picture to pictures/LESSON/NAME.svg, under the current folder. */
export async function savePictures(lesson: string, pictures: Record<string, Picture>): Promise<void> {
  const folder = join("pictures", lesson);
  await mkdir(folder, { recursive: true });
  for (const [name, picture] of Object.entries(pictures)) await writeFile(join(folder, `${name}.svg`), String(picture));
  console.log(`\nThe pictures are in ${folder}: ${Object.keys(pictures).join(", ")}.`);
}
