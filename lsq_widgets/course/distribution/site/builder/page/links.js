// Jupyter knows only the files that the student has. A lesson's text points to the course's too.
import { Drive, folderOf } from "./drive.js";

export const pageOf = (path) => `?${new URLSearchParams({ path })}`;

/** `open` goes to another notebook in this tab, where Jupyter would start a second Python. */
export function followLinks(rendermime, course, open) {
  const jupyters = rendermime.linkHandler;
  function handleLink(link, path, ...rest) {
    if (!(path in course.files)) return jupyters.handleLink(link, path, ...rest);
    if (!path.endsWith(".ipynb")) {
      link.href = Drive.publishedUrl(course, path);
      return;
    }
    link.href = pageOf(path);
    link.onclick = (event) => {
      event.preventDefault();
      open(path);
    };
  }
  rendermime.linkHandler = { ...jupyters, handleLink };
}

export function showPictures({ resolver }, course, notebook) {
  const jupyters = resolver.resolveUrl.bind(resolver);
  resolver.resolveUrl = async (url, use) => {
    const { pathname } = new URL(url, `file:///${folderOf(notebook)}/`);
    const path = decodeURIComponent(pathname.slice(1));
    const isOurs = use?.attribute === "src" && path in course.files;
    return isOurs ? Drive.publishedUrl(course, path).href : jupyters(url, use);
  };
}
