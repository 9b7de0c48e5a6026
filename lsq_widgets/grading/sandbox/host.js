// The program that Deno runs for the portable sandbox. It starts Pyodide and gives up its last
// right. Then it makes the image, tests the guards, or runs one student's notebook.
//
// The image is what every student starts from: Python's memory once IPython has started, and then
// the content of each package's files. An index in JSON follows, which says where each lies.
// The last few bytes say where the index lies.

// biome-ignore-all lint/correctness: Deno is a global, and the grader lays out these two modules.
import createModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";

const SIGALRM = 14;
const EFBIG = 22; // As Emscripten numbers it.
const TAIL = 40;

Deno.chdir(import.meta.dirname);
const settings = JSON.parse(Deno.args[0]);
const image = !settings.archives && Deno.openSync("image");
const readJson = (place) => JSON.parse(new TextDecoder().decode(readImage(place)));
const index = image && readJson(readJson([image.seekSync(-TAIL, Deno.SeekMode.End), TAIL]));

function readImage([start, size]) {
  const bytes = new Uint8Array(size);
  image.seekSync(start, Deno.SeekMode.Start);
  image.readSync(bytes);
  return bytes;
}

const pyodide = await loadPyodide({
  indexURL: ".",
  env: settings.environment,
  _makeSnapshot: !image,
  _loadSnapshot: image && readImage(index.memory),
  // Pyodide does not make room for saved memory that is larger than what it starts with.
  async createPyodideModule(options) {
    const module = await createModule(options);
    if (image) module.growMemory(index.memory[1]);
    return module;
  },
});
const { FS } = pyodide;
const { MEMFS } = FS.filesystems;
const library = FS.lookupPath("/lib").node;
// The image stays open, but nothing else can be opened from here on.
if (image) Deno.permissions.revokeSync({ name: "read" });

/** Writes the image to standard output. */
function makeImage() {
  let end = 0;
  function write(bytes) {
    const start = end;
    while (end - start < bytes.length) end += Deno.stdout.writeSync(bytes.subarray(end - start));
    return [start, bytes.length];
  }
  const save = (folder) =>
    Object.values(folder.contents).map((node) => [
      node.name,
      node.mode & ~0o222, // Read-only.
      node.mtime, // Python uses a compiled module only if its source still has the same time.
      node.isFolder ? save(node) : write(FS.readFile(FS.getPath(node))),
    ]);
  function unpack(pattern) {
    for (const name of settings.archives.filter((name) => pattern.test(name))) {
      const extractDir = settings.environment.PYTHONPATH;
      pyodide.unpackArchive(Deno.readFileSync(name), "zip", { extractDir });
    }
  }
  pyodide.setStdout({ batched: console.error }); // A library's print must not spoil the image.
  // Python keeps no compiled modules for a zip, so its own library is unpacked too.
  unpack(/stdlib|-any\.whl/);
  pyodide.runPython(
    "import sys; sys.dont_write_bytecode = False; from lsq_inside import webassembly",
  );
  const memory = write(pyodide.makeMemorySnapshot());
  // Saved memory cannot hold a package's own WebAssembly, so those packages come only now.
  unpack(/wasm32\.whl|^lib.*\.zip/);
  pyodide.runPython("webassembly.compile_common_modules()");
  const writeJson = (value) => write(new TextEncoder().encode(JSON.stringify(value).padEnd(TAIL)));
  writeJson(writeJson({ memory, files: save(library) }));
}

/** Prints what was not stopped. Each try aims only at what the grader has made for it. */
async function testGuards(port) {
  const tries = {
    "read a file": () => Deno.readFile("private.txt"),
    "write a file": () => Deno.writeTextFile("private.txt", "changed"),
    "keep data in web storage": () => caches.open("test"),
    "use the network": () => Deno.connect({ hostname: "127.0.0.1", port }),
    "start a program": () => new Deno.Command(Deno.execPath(), { args: ["-V"] }).output(),
  };
  for (const [name, attempt] of Object.entries(tries)) {
    // Any other error than a refusal would prove nothing.
    const outcome = await Promise.try(attempt).then(() => "allowed", String);
    if (!/^NotCapable|cache/.test(outcome)) console.log(`  ${name} (${outcome})`);
  }
}

/** A file is read only when Python uses it, as most notebooks use few of them. */
function restore(folder, files) {
  for (const [name, mode, mtime, inside] of files) {
    const node = folder.contents[name] ?? MEMFS.createNode(folder, name, mode, 0);
    node.mtime = mtime;
    if (node.isFolder) restore(node, inside);
    else {
      let content;
      node.usedBytes = inside[1];
      Object.defineProperty(node, "contents", { get: () => (content ??= readImage(inside)) });
    }
  }
}

/** Stops a file from growing too large. Files are in memory, so that limit covers their total. */
function limitFiles() {
  for (const method of ["expandFileStorage", "resizeFileStorage"]) {
    const grow = MEMFS[method];
    MEMFS[method] = (file, size) => {
      if (size > settings.disk_mb * 2 ** 20) throw new FS.ErrnoError(EFBIG);
      grow(file, size);
    };
  }
}

async function runNotebook() {
  restore(library, index.files);
  limitFiles();
  pyodide.setStdin({ read: (buffer) => Deno.stdin.readSync(buffer) ?? 0 });
  pyodide.setStdout({ write: (buffer) => Deno.stdout.writeSync(buffer) });
  // Python looks here for a signal as it runs, so the time limit needs no second thread.
  let deadline;
  const setAlarm = (_, seconds) => (deadline = seconds && performance.now() + 1000 * seconds);
  pyodide.setInterruptBuffer({
    get 0() {
      if (!deadline || performance.now() < deadline) return 0;
      deadline = 0;
      return SIGALRM;
    },
    set 0(_) {},
  });
  // callPromising lets a cell use `await`.
  await pyodide.pyimport("lsq_inside.webassembly.serve").callPromising(Deno.args[0], setAlarm);
}

if (!image) makeImage();
else await (settings.port_to_try ? testGuards(settings.port_to_try) : runNotebook());
Deno.exit();
