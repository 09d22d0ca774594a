/** Names and labels that would be markup, code or a prototype if they were ever taken for more than text. */
export const RESPONSE = "</title><script>alert(1)</script>";
export const PREDICTORS = ["</svg><img src=x onerror=alert(2)>", "__proto__", 'it\'s `a` "$(b)" &amp;'];
export const CLASSES = ["<script>alert(3)</script>", "constructor"];
export const LEVELS = ["</option><b>", "__proto__", "]]></style>"];

const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;

/** Each of the predictors bears on the class, so that all of them are drawn. */
export function hostileCsv() {
  const rows = Array.from({ length: 240 }, (_, row) => {
    const [first, level, third] = [(row * 37) % 101, row % 3, (row * 53) % 97];
    const label = CLASSES[Number(first + 35 * level + third > 135)];
    return [first, quoted(LEVELS[level]), third, quoted(label)].join(",");
  });
  return `${[...PREDICTORS, RESPONSE].map(quoted).join(",")}\n${rows.join("\n")}\n`;
}
