// Jupyter knows only the files that the student has. A lesson's text points to the course's too.
import { ROOT } from "./storage.js";

export const pageOf = (path) => `?${new URLSearchParams({ path })}`;

/** Makes `link` save the notebook, then open `href` in this tab: a new tab starts a new Python. */
export function saveThenFollow(link, href, saving) {
  link.href = href;
  link.onclick = async (event) => {
    event.preventDefault();
    await saving.now();
    location.assign(href);
  };
}

export function followLinksAndPictures(rendermime, { course, path: notebook }, saving) {
  const { linkHandler, resolver } = rendermime;
  function handleLink(link, path, ...rest) {
    if (!(path in course.files)) linkHandler.handleLink(link, path, ...rest);
    else if (path in course.pages)
      saveThenFollow(link, ROOT + encodeURI(course.pages[path]), saving);
    else if (path.endsWith(".ipynb")) saveThenFollow(link, pageOf(path), saving);
    else link.href = ROOT + course.files[path];
  }
  rendermime.linkHandler = { ...linkHandler, handleLink };

  const jupyters = resolver.resolveUrl.bind(resolver);
  resolver.resolveUrl = async (url, use) => {
    const { pathname } = new URL(url, `file:///${notebook}`);
    const path = decodeURIComponent(pathname.slice(1));
    const isOurs = use?.attribute === "src" && path in course.files;
    return isOurs ? ROOT + course.files[path] : jupyters(url, use);
  };
}
