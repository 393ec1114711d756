/** The tabs. Each leads to its first path, also by pressing g and then its key. */
export const SECTIONS = [
  { title: "Timeline", key: "t", paths: ["/"] },
  { title: "Lineage", key: "l", paths: ["/lineage"] },
  { title: "Recovery", key: "f", paths: ["/recovery"] },
  { title: "Jobs", key: "j", paths: ["/jobs", "/job"] },
  { title: "Runs", key: "r", paths: ["/runs", "/run"] },
  { title: "Datasets", key: "d", paths: ["/datasets", "/dataset"] },
  {
    title: "Catalog", key: "c",
    paths: ["/catalog", "/owner", "/namespace", "/glossary", "/search"],
  },
  { title: "Workers", key: "w", paths: ["/workers"], needsWorkers: true },
];
