// A picture that is larger than the screen starts with its root in view.

(() => {
  const frame = document.querySelector("#picture .scroll");
  const root = frame.querySelector(".node").getBoundingClientRect();
  frame.scrollLeft = root.left + root.width / 2 - frame.getBoundingClientRect().left - frame.clientWidth / 2;
})();
