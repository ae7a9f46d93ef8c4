// The first page's game: each guess shows a sentence's score, and then the next sentence.
addEventListener("DOMContentLoaded", () => {
  const game = document.getElementById("game");
  if (!game) return;
  const [form, reply, answer] = ["form", "[role=status]", ".answer"].map((part) => game.querySelector(part));
  const steps = [...game.querySelectorAll("li")];
  const word = answer.querySelector("b").textContent;
  let played = 0;

  function show() {
    steps.forEach((step, place) => {
      step.hidden = place > played;
      step.querySelector(".score").hidden = place >= played;
    });
    form.hidden = played === steps.length;
    answer.hidden = !form.hidden;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const guess = form.elements[0].value.trim().toLowerCase();
    played += 1;
    if (guess === word) {
      reply.textContent = `Right, at sentence ${played}.`;
      played = steps.length;
    } else {
      reply.textContent = guess && `Not “${guess}”.`;
    }
    form.reset();
    show();
  });
  show();
});
