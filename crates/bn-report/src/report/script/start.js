// Gives each control its behaviour.

for (const [container, control, enable] of [
  ["figure", ".zoom", enableZoom],
  ["figure", ".threshold", enableNetwork],
  ["figure", ".readout[data-values]", enableCellValues],
  ["figure", ".save", enableSaving],
  [".table", "th", enableSorting],
  [".table", "[type=search]", enableSearch],
]) {
  for (const element of all(document, `${container} ${control}`)) enable(element.closest(container), element);
}
