// A type-ahead over MeSH, for templates/parts/concept_picker.html.
export class Picker {
  /** "Chemical", "Disease", or "" for both. */
  type = "";
  /** Concepts that are offered first, and before anything is typed. */
  nearby = [];
  chosen = [];
  onchoose = () => {};
  /** False while the field holds words that no chosen concept answers. */
  settled = true;
  #options = [];
  #active = 0;
  #search = null;

  constructor(element) {
    this.element = element;
    [this.input, this.field] = element.querySelectorAll("input");
    this.list = element.querySelector("ul");
    this.input.addEventListener("input", () => {
      this.settled = false;
      if (this.input.value) this.search();
      else this.open([]);
    });
    this.input.addEventListener("keydown", (event) => this.#press(event));
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    this.list.addEventListener("click", ({ target, shiftKey }) => {
      this.#choose(this.#options[[...this.list.children].indexOf(target.closest("li"))], shiftKey);
    });
  }

  /** Start afresh, with these concepts chosen and suggestions for this query. */
  open(concepts, query = "") {
    this.settled = concepts.length > 0 || !query;
    this.#set(concepts, query);
    this.#show([]);
    this.search();
  }

  #set(concepts, query) {
    this.chosen = concepts;
    if (this.input.value !== query) this.input.value = query;
    this.field.value = concepts.map((concept) => concept.id).join(" ");
    this.#say(`Chosen: ${concepts.map(({ name, id }) => `${name} (${id})`).join(" + ") || "none yet"}`);
  }

  search() {
    const query = this.input.value.trim();
    const fits = ({ name, id, type }) => (!this.type || type === this.type) && `${name} ${id}`.toLowerCase().includes(query.toLowerCase());
    const nearby = this.nearby.filter(fits).slice(0, 8);
    const search = (this.#search = this.#fetch(query).then((found) => {
      // Replies can overtake each other, and only the one for what is typed now counts.
      if (search !== this.#search) return;
      const exact = found.filter(({ name, matched }) => [name, matched].some((text) => text?.toLowerCase() === query.toLowerCase()));
      const options = new Map([...exact, ...nearby, ...found].map((concept) => [concept.id, concept]));
      this.#show([...options.values()]);
      if (query && !options.size) this.#say("No concept matches. Try a synonym or fewer words.");
      else this.#set(this.chosen, this.input.value);
    }, () => {
      this.#show([]);
      this.#say("The search failed. Check your connection, then type again.");
    }));
  }

  async #fetch(q) {
    if (!q) return [];
    const response = await fetch(`${this.element.dataset.url}?${new URLSearchParams({ q, type: this.type })}`);
    return (await response.json()).results;
  }

  #say(text) {
    this.element.querySelector(".chosen").textContent = text;
  }

  #show(options) {
    this.#options = options;
    this.list.replaceChildren(...options.map(({ id, name, type, matched, parents }, position) => {
      const item = Object.assign(document.createElement("li"), { id: `${this.list.id}-${position}`, role: "option" });
      const place = parents ? parents.length && `under ${parents.join(", ")}` : "in this article";
      const details = [!this.type && type, matched && matched !== name && matched !== id && `“${matched}”`, place];
      for (const [tag, text] of [["b", name], ["code", id], ["small", details.filter(Boolean).join(" · ")]]) {
        item.append(Object.assign(document.createElement(tag), { textContent: text }));
      }
      return item;
    }));
    this.list.hidden = !options.length;
    this.input.ariaExpanded = options.length > 0;
    this.#activate(0);
  }

  #activate(position) {
    this.#active = position;
    [...this.list.children].forEach((item, each) => (item.ariaSelected = each === position));
    const item = this.list.children[position];
    item?.scrollIntoView({ block: "nearest" });
    if (item) this.input.setAttribute("aria-activedescendant", item.id);
    else this.input.removeAttribute("aria-activedescendant");
  }

  async #press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    await this.#search;
    if (step) this.#activate((this.#active + step + this.#options.length) % this.#options.length);
    else this.#choose(this.#options[this.#active], event.shiftKey);
  }

  #choose(concept, asWell) {
    if (!concept) return;
    const adding = asWell && "several" in this.element.dataset;
    this.#set(adding ? [...this.chosen.filter(({ id }) => id !== concept.id), concept] : [concept], concept.name);
    this.settled = true;
    this.input.select();
    this.#activate(this.#options.indexOf(concept));
    this.onchoose(concept, adding);
  }
}
