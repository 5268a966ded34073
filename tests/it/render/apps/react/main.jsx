import { Suspense, lazy } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Route, Routes } from "react-router-dom";

const Guide = lazy(() => import("./Guide.jsx"));

createRoot(document.getElementById("root")).render(
  <BrowserRouter>
    <nav><Link to="/guides/kettles">Kettles</Link></nav>
    <Suspense fallback="Loading…">
      <Routes><Route path="/guides/:name" element={<Guide />} /></Routes>
    </Suspense>
  </BrowserRouter>,
);
