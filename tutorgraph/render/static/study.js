// Quizzes and flash cards.
function runQuiz(quiz) {
  const questions = all(".question", quiz);

  function show() {
    const { answers } = record();
    for (const question of questions) {
      const given = answers[question.dataset.key];
      all(".option", question).forEach((option, index) => {
        option.ariaDisabled = String(Boolean(given));
        option.classList.toggle("right", Boolean(given) && index === Number(question.dataset.answer));
        option.classList.toggle("wrong", given?.choice === index && !given.right);
      });
      Object.assign(one(".result", question), {
        className: `result ${given?.right ? "right" : "wrong"}`,
        textContent: given ? (given.right ? label("correct") : `${label("incorrect")} ${one(".key", question).textContent}`) : "",
      });
      one(".explanation", question).open = Boolean(given);
    }
    const given = questions.map((question) => answers[question.dataset.key]).filter(Boolean);
    const right = given.filter((answer) => answer.right).length;
    const left = questions.length - given.length;
    one(".controls", quiz).hidden = !given.length;
    one(".score", quiz).textContent = left ? label("score_so_far", { right, left }) : label("score", { right, total: given.length });
  }

  for (const question of questions) {
    all(".option", question).forEach((option, choice) => {
      option.onclick = () => {
        const right = choice === Number(question.dataset.answer);
        remember(({ answers }) => (answers[question.dataset.key] ??= { choice, right }));
        show();
      };
    });
  }
  one(".again", quiz).onclick = () => {
    if (!confirm(label("quiz_confirm"))) return;
    remember(({ answers }) => questions.forEach((question) => delete answers[question.dataset.key]));
    show();
    one(".option", quiz).focus();
  };
  show();
}

function runCards(deck) {
  const cards = all(".card", deck);
  const known = record().cards;
  let queue = cards.filter((card) => !known[card.dataset.key]);

  function show(flipped, { focus = true } = {}) {
    for (const card of cards) card.className = card === queue[0] ? `card current ${flipped ? "flipped" : ""}` : "card";
    const offered = !queue.length ? ".again" : flipped ? ".missed, .known" : ".flip";
    for (const button of all(".controls button", deck)) button.hidden = !button.matches(offered);
    one("[role=status]", deck).textContent = label(queue.length ? "cards_left" : "cards_done", { count: queue.length });
    if (focus) all(offered, deck).at(-1).focus({ preventScroll: true });
  }

  one(".flip", deck).onclick = () => show(true);
  one(".cards", deck).onclick = ({ target }) => target.closest("a") || show(!target.closest(".flipped"));
  one(".missed", deck).onclick = () => {
    queue.push(queue.shift());
    show(false);
  };
  one(".known", deck).onclick = () => {
    remember((page) => (page.cards[queue.shift().dataset.key] = true));
    show(false);
  };
  deck.addEventListener("reveal", ({ target }) => {
    const card = target.closest(".card");
    if (card) queue = [card, ...queue.filter((other) => other !== card)];
    show(Boolean(target.closest("dd")), { focus: false });
  });
  one(".again", deck).onclick = () => {
    if (!confirm(label("cards_confirm"))) return;
    remember((page) => cards.forEach((card) => delete page.cards[card.dataset.key]));
    queue = [...cards];
    show(false);
  };
  show(false, { focus: false });
}

whenStored(() => {
  // An answer to a question that has since been rewritten no longer counts.
  const asked = new Set(all(".question").map((question) => question.dataset.key));
  const outdated = PAGE.coming ? [] : Object.keys(record().answers).filter((key) => !asked.has(key));
  if (outdated.length) remember(({ answers }) => outdated.forEach((key) => delete answers[key]));
  all(".quiz:has(.question)").forEach(runQuiz);
  all(".flash_cards:has(.card)").forEach(runCards);
});
