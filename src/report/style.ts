export const STYLE = `
:root { color-scheme: light; --ink: #1c2430; --soft: #566070; --line: #d9dee5; --wash: #f2f6fa; --accent: #0b5f9e; }
* { box-sizing: border-box; }
body { margin: 0; background: #fff; color: var(--ink); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 920px; margin: 0 auto; padding: clamp(12px, 3vw, 28px); }
h1 { margin: 0; font-size: clamp(1.4rem, 5vw, 1.9rem); line-height: 1.2; }
h2 { margin: 2em 0 .5em; padding-bottom: .2em; border-bottom: 1px solid var(--line); font-size: 1.25rem; break-after: avoid; }
p, ul { margin: .6em 0; }
ul { padding-left: 1.2em; }
section > ul, figcaption, .aside { color: var(--soft); font-size: .875rem; }
.name { font-weight: 600; color: var(--accent); }
.answer { margin-top: 1.2em; padding: .9em clamp(.8em, 3vw, 1.4em); border-left: 4px solid var(--accent); background: var(--wash); }
.answer h2 { margin: 0; border: 0; }
.answer dl { display: grid; grid-template-columns: 9.5em minmax(0, 1fr); gap: .7em 1em; margin: .5em 0 .3em; }
.answer dt { font-weight: 600; }
.answer dd, .answer p, .answer ul { margin: 0; }
.scroll { max-width: 100%; overflow-x: auto; }
table { margin: .4em 0; border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .3em .6em; border-bottom: 1px solid var(--line); vertical-align: top; }
thead th { color: var(--soft); font-weight: 600; }
tbody th { padding-left: 0; max-width: 18em; font-weight: 400; overflow-wrap: break-word; }
thead th:first-child { padding-left: 0; }
.text { text-align: left; }
td.text:last-child { color: var(--soft); }
.figure { text-align: right; white-space: nowrap; }
.bars { color: var(--accent); font-family: monospace; white-space: pre; }
.gallery { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 330px), 1fr)); gap: 0 24px; align-items: start; }
figure { max-width: 420px; margin: 1em 0; break-inside: avoid; }
figure > svg { display: block; max-width: 100%; height: auto; }
.wide { grid-column: 1 / -1; }
.wide figure { max-width: none; }
code, pre { font: .85rem/1.45 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: .6em 0; padding: .8em; background: var(--wash); }
.scroll pre { width: max-content; min-width: 100%; }
.command { white-space: pre-wrap; user-select: all; }
summary { margin: .6em 0; color: var(--accent); cursor: pointer; }
@media screen and (max-width: 640px) {
  .answer dl { display: block; }
  .answer dt { margin-top: .7em; }
  .wide svg { max-width: 175%; }
  table { font-size: .8rem; }
  th, td { padding-inline: .3em; }
  .figure { white-space: normal; }
  /* A table that ends in a column of words puts them on a second line. */
  table:has(td.text:last-child) {
    display: grid;
    grid-template-columns: repeat(4, auto);
    & :is(thead, tbody, tr) { display: contents; }
    & thead th:last-child { display: none; }
    & tbody tr > :not(:last-child) { padding-bottom: 0; border: 0; }
    & tbody th { max-width: 10em; }
    & td:last-child { grid-column: 1 / -1; padding: 0 0 .3em; }
  }
}
@media print {
  body { font-size: 10.5pt; }
  main { padding: 0; }
  tr, .answer { break-inside: avoid; }
  table { font-size: 8.5pt; }
  .scroll { overflow: visible; }
  .scroll pre { width: auto; font-size: 8pt; white-space: pre-wrap; }
  details::details-content { content-visibility: visible; }
}
`;
