// The student's own files, in JupyterLite's store, and the course's files, on the site.

export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (each) => each.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content) : content);
}

export function publishedUrl(course, path) {
  const quoted = path.split("/").map(encodeURIComponent).join("/");
  return new URL(`app/files/${quoted}?v=${course.files[path]}`, course.root).href;
}

export async function fetchPublished(course, path) {
  const response = await fetch(publishedUrl(course, path));
  if (!response.ok) throw new Error(`${path} could not be fetched.`);
  return response;
}

export class Drive {
  constructor(contents, course) {
    this.contents = contents;
    this.course = course;
  }

  /** Undefined if the student has no such file. Any other failure must not pass for that. */
  async #get(path, content) {
    try {
      return await this.contents.get(path, { content });
    } catch (error) {
      if (error.response?.status !== 404) throw error;
    }
  }

  async notebook(path) {
    const model = await this.#get(path, true);
    return model && JSON.parse(new TextDecoder().decode(bytesOf(model)));
  }

  async #save(path, model) {
    const folder = folderOf(path);
    if (folder && !(await this.#get(folder, false)))
      await this.#save(folder, { type: "directory", format: "json" });
    return this.contents.save(path, model);
  }

  saveNotebook(path, content) {
    return this.#save(path, { type: "notebook", format: "json", content });
  }

  saveFile(path, bytes) {
    return this.#save(path, { type: "file", format: "base64", content: toBase64(bytes) });
  }

  remove(path) {
    return this.contents.delete(path);
  }

  /** `path`, numbered if the student or the course has a file of that name. */
  async freePath(path) {
    let free = path;
    for (let n = 2; free in this.course.files || (await this.#get(free, false)); n++)
      free = path.replace(/(\.[^./]*)?$/, `-${n}$1`);
    return free;
  }

  /** Stores `notebook` beside `path`, under today's date, and gives its name. */
  async keepCopy(path, notebook) {
    const today = new Date().toLocaleDateString("sv"); // Swedish writes 2027-01-15.
    const copy = await this.freePath(path.replace(/\.ipynb$/, ` before ${today}.ipynb`));
    await this.saveNotebook(copy, notebook);
    return nameOf(copy);
  }

  /** The version of each file that Python can read, by path. */
  async dataVersions() {
    const versions = new Map(Object.entries(this.course.files));
    const folders = [""];
    for (const folder of folders) {
      for (const { path, type, last_modified } of (await this.#get(folder, true)).content) {
        if (type === "directory") folders.push(path);
        else versions.set(path, last_modified);
      }
    }
    return new Map([...versions].filter(([path]) => !path.endsWith(".ipynb")));
  }

  /** The bytes of a file that `dataVersions` listed: the course's, or the student's own. */
  async read(path, version) {
    if (version !== this.course.files[path]) return bytesOf(await this.#get(path, true));
    return (await fetchPublished(this.course, path)).arrayBuffer();
  }
}
