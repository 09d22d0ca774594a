/** The paragraphs of a printed result, and then its notes. */
export function withNotes(paragraphs: readonly string[], notes: readonly string[]): string {
  return [...paragraphs, notes.map((note) => `Note: ${note}`).join("\n")].filter(Boolean).join("\n\n");
}
