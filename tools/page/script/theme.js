// Light or dark: as the system has it, until the user chooses.

const THEME_KEY = "warptally-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {string | null} */
let chosenTheme = null;

/**
 * A browser may refuse a local file its storage, and the choice then lasts only for this visit.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    return;
  }
}

function applyTheme() {
  document.documentElement.dataset.theme = chosenTheme ?? (systemIsDark.matches ? "dark" : "light");
  for (const canvas of document.querySelectorAll("canvas"))
    canvas.dispatchEvent(new Event("themechange"));
}

export function startTheme() {
  withStorage((storage) => (chosenTheme = storage.getItem(THEME_KEY)));
  systemIsDark.addEventListener("change", applyTheme);
  applyTheme();
}

export function switchTheme() {
  const theme = (chosenTheme =
    document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  withStorage((storage) => storage.setItem(THEME_KEY, theme));
  applyTheme();
}
