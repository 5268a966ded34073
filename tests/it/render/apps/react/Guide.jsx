import { useEffect, useState } from "react";
import { useParams } from "react-router-dom";
import "./guide.css";

export default function Guide() {
  const { name } = useParams();
  const [guide, setGuide] = useState();
  useEffect(() => void fetch(`/${name}.json`).then((reply) => reply.json()).then(setGuide), [name]);
  if (!guide) return "Loading…";
  return <article><h1>{guide.title}</h1>{guide.paragraphs.map((text) => <p key={text}>{text}</p>)}</article>;
}
