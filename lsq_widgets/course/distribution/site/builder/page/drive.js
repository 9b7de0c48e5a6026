// The student's own files, in JupyterLite's store, and the course's files, on the site.
import { ROOT } from "./storage.js";

export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path) => path.split("/").at(-1);

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (each) => each.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content) : content);
}

export async function fetchPublished(course, path) {
  const response = await fetch(ROOT + course.files[path]);
  if (!response.ok) throw new Error(`${path} could not be fetched.`);
  return response;
}

export function openDrive(contents, course) {
  /** Undefined if the student has no such file. Any other failure must not pass for that. */
  async function get(path, content) {
    try {
      return await contents.get(path, { content });
    } catch (error) {
      if (error.response?.status !== 404) throw error;
    }
  }

  async function save(path, model) {
    const folder = folderOf(path);
    if (folder && !(await get(folder, false)))
      await save(folder, { type: "directory", format: "json" });
    return contents.save(path, model);
  }

  return {
    saveNotebook: (path, content) => save(path, { type: "notebook", format: "json", content }),
    saveFile(path, bytes) {
      const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
      return save(path, { type: "file", format: "base64", content });
    },
    remove: (path) => contents.delete(path),

    async notebook(path) {
      const model = await get(path, true);
      return model && JSON.parse(new TextDecoder().decode(bytesOf(model)));
    },

    /** `path`, numbered if the student or the course has a file of that name. */
    async freePath(path) {
      let free = path;
      for (let n = 2; free in course.files || (await get(free, false)); n++)
        free = path.replace(/(\.[^./]*)?$/, `-${n}$1`);
      return free;
    },

    /** Stores `notebook` beside `path`, under today's date, and gives its name. */
    async keepCopy(path, notebook) {
      const today = new Date().toLocaleDateString("sv"); // Swedish writes 2027-01-15.
      const copy = await this.freePath(path.replace(/\.ipynb$/, ` before ${today}.ipynb`));
      await this.saveNotebook(copy, notebook);
      return nameOf(copy);
    },

    /** The version of each file that Python can read, by path. A course file's is its address. */
    async dataVersions() {
      const versions = new Map(Object.entries(course.files));
      const folders = [""];
      for (const folder of folders) {
        for (const { path, type, last_modified } of (await get(folder, true)).content) {
          if (type === "directory") folders.push(path);
          else versions.set(path, last_modified);
        }
      }
      return new Map([...versions].filter(([path]) => !path.endsWith(".ipynb")));
    },

    /** The bytes of a file that `dataVersions` listed: the course's, or the student's own. */
    async read(path, version) {
      if (version !== course.files[path]) return bytesOf(await get(path, true));
      return (await fetchPublished(course, path)).arrayBuffer();
    },
  };
}
