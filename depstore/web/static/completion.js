// Turns each input with data-completions into an ARIA combobox. The forms work without it.

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function complete(input) {
  const list = element("ul", { id: `${input.id}-completions`, className: "completions", hidden: true });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", "Words");
  input.after(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  let active = -1;
  let pending;

  function activate(index) {
    active = index;
    [...list.children].forEach((option, place) => option.setAttribute("aria-selected", place === index));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function show(words) {
    pending?.abort();
    list.replaceChildren(...words.map(optionFor));
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function optionFor({ word, lemma, tag, count }, index) {
    const option = element("li", { id: `${list.id}-${index}` });
    option.setAttribute("role", "option");
    option.dataset.word = word;
    option.append(
      element("bdi", { textContent: lemma }),
      element("i", { className: "tag", textContent: tag }),
      element("span", { className: "figure", textContent: count.toLocaleString("en") }),
    );
    option.addEventListener("click", () => choose(option));
    return option;
  }

  function choose(option) {
    input.value = option.dataset.word;
    show([]);
    const next = [...input.form.querySelectorAll("[data-completions]")].find((other) => !other.value);
    if (next) next.focus();
    else input.form.requestSubmit();
  }

  async function suggest() {
    show([]); // the old list must not be there to choose from while the new one is on its way
    if (!input.value.trim()) return;
    const { signal } = (pending = new AbortController());
    const url = new URL(input.dataset.completions, location);
    url.searchParams.set("prefix", input.value);
    const other = input.name === "b" && input.form.elements.other?.value;
    if (other) url.searchParams.set("corpus", other);
    try {
      const response = await fetch(url, { signal });
      const words = response.ok ? await response.json() : [];
      if (!signal.aborted) show(words);
    } catch {
      // A newer request has replaced this one, or the server is gone. The form works without a list.
    }
  }

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = list.children.length + 1;
    if (event.isComposing) return;
    if (step && list.hidden) suggest();
    else if (step) activate(((active + 1 + step + places) % places) - 1);
    else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  input.addEventListener("input", suggest);
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the blur would come before the click
  show([]);
}

document.querySelectorAll("input[data-completions]").forEach(complete);
