// Names and ids. An id has only A-Z, a-z, 0-9, _ and -, so a name in another script is kept in it as base64url.

const LONGEST_ID = 64;
const ENCODED = /\bu--([\w-]+)/g;
const NOT_ASCII = /(?![\0-\x7f])[\p{L}\p{N}\p{Extended_Pictographic}]/u;

/** "My first world" gives "My-first-world". It is empty for a name with no letter or digit. */
export function idFor(name, ending = "") {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "");
  if (!NOT_ASCII.test(plain)) {
    const stem = plain.replace(/[^\w-]+/g, "-").replace(/^-+|-+$/g, "");
    return stem && stem.slice(0, LONGEST_ID - ending.length) + ending;
  }
  for (const letters = [...name.normalize().trim()].slice(0, LONGEST_ID); ; letters.pop()) {
    const bytes = new TextEncoder().encode(letters.join("") + ending);
    const base64 = btoa(String.fromCharCode(...bytes));
    const id = `u--${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
    if (id.length <= LONGEST_ID) return id;
  }
}

/** With a number at its end, if `taken` has it already. */
export function unusedId(name, taken) {
  let id = idFor(name);
  for (let number = 2; taken.has(id); number++) id = idFor(name, `-${number}`);
  return id;
}

/** An id, or any text, with the names that its ids hold spelled out. */
export function readable(text) {
  return text.replace(ENCODED, (whole, base64url) => {
    try {
      const bytes = Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (each) =>
        each.charCodeAt(0),
      );
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      return whole; // Someone's own id, which only starts like one of these.
    }
  });
}
