// Serves dist/ on loopback, at the port in PORT or the first free one from 5173.
import { preview } from "vite";
import { siteFolder } from "./bundles.ts";

const server = await preview({
  configFile: false,
  appType: "mpa",
  build: { outDir: siteFolder },
  preview: { host: "127.0.0.1", port: Number(process.env.PORT ?? 5173), cors: false },
});
console.log(`planlens is at ${server.resolvedUrls?.local[0]}`);
