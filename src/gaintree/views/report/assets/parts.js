// Small pieces that the tree, the form and the rules share. Text enters the page only as text nodes.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function span(className, ...children) {
  return element("span", { className }, ...children);
}

const byId = (id) => document.getElementById(id);
const twoPlaces = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;
const amountText = (amount) => (amount > 0 && amount < 0.01 ? amount.toPrecision(2) : twoPlaces(amount));
const percentText = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 }).format;

function counted(amount, noun, plural = `${noun}s`) {
  return `${amountText(amount)} ${amount === 1 ? noun : plural}`;
}

function painted(className, label) {
  const made = span(className);
  made.style.background = classes[label].colour;
  return made;
}

function classChip(label) {
  return span("chip", painted("swatch", label), classes[label].name);
}

// `amounts` holds [class, amount] pairs.
function shareBar(amounts, text = amountText) {
  const total = amounts.reduce((sum, [, amount]) => sum + amount, 0);
  const parts = amounts.map(([label, amount]) => {
    const part = painted("part", label);
    part.style.width = `${(100 * amount) / total}%`;
    part.title = `${classes[label].name}: ${text(amount)}`;
    return part;
  });
  return span("bar", ...parts);
}

function branchText(node) {
  return data.texts[nodes.text[node]];
}
