// A link to a folded section, or to anything in one, opens it.
function unfold(fragment) {
  const target = document.getElementById(decodeURIComponent(fragment.slice(1)));
  if (!target) return;
  const inside = target.querySelector(":scope > details.fold > summary") ?? target;
  for (let fold = inside.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  target.scrollIntoView();
}
addEventListener("DOMContentLoaded", () => unfold(location.hash));
addEventListener("hashchange", () => unfold(location.hash));
