import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { alias: { "@": `${import.meta.dirname}/src` } },
  build: {
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    // The bundle is read from the executable, never over a network.
    chunkSizeWarningLimit: 2000,
  },
});
