// The Vite plugin of a Tickwire game. The tickwire tool writes it, with the clients that lie beside it.

import { normalizePath, type Plugin } from "vite";

declare global {
  interface ImportMeta {
    /** Node's, which Vite keeps right when it bundles a config. */
    dirname: string;
  }
}

/** What `tickwire build` reads of a build. */
const reportFile = ".tickwire.json";

/** Lets a page import `tickwire` and its modules, and fits Vite to `tickwire dev` and `tickwire build`. */
export function tickwire(): Plugin {
  const clients = `${normalizePath(import.meta.dirname)}/src`;
  return {
    name: "tickwire",
    enforce: "pre",

    config: ({ base }) => ({
      appType: "mpa", // so that an address which is not the page's goes on to the game
      base: base ?? "./", // so that the game may be served under any path
      resolve: {
        alias: [
          { find: /^tickwire$/, replacement: `${clients}/index.ts` },
          { find: /^tickwire\//, replacement: `${clients}/` },
        ],
      },
    }),

    // A build's WebAssembly has a hash in its name.
    load(id) {
      const wasm: unknown = this.environment.config.env.VITE_TICKWIRE_WASM;
      if (!wasm || id !== `${clients}/full/wasmfile.ts`) return;
      return `export const wasmFile = ${JSON.stringify(wasm)}, hashed = true;`;
    },

    // A new schema needs its server. `tickwire dev` reloads the page once that has started.
    hotUpdate: ({ file }) => (file.endsWith("/schema.gen.ts") ? [] : undefined),

    generateBundle: {
      order: "post",
      handler({ entryFileNames, chunkFileNames, assetFileNames }, files) {
        const modules = new Set(this.getModuleIds());
        const uses = (name: string) => modules.has(`${clients}/${name}/index.ts`);
        const full = uses("full") || uses("peer");
        // These are cached for good. A config may name files otherwise, and a plugin may add its own.
        const patterns = [entryFileNames, chunkFileNames, assetFileNames];
        const usual = patterns.every((pattern) =>
          String(pattern).startsWith("assets/[name]-[hash]"),
        );
        const hashed = Object.keys(files).filter(
          (name) => usual && /^assets\/.+-[\w-]{8}\.\w+$/.test(name),
        );
        const source = JSON.stringify({ full, viewer: full || uses("replay"), hashed });
        this.emitFile({ type: "asset", fileName: reportFile, source });
      },
    },
  };
}
