// One dataset, as a list of cards that know nothing of each other.

import { post } from "../../lib/api.js";
import { hintsAt, isSchemaNews, rewires } from "../../lib/news.js";
import { CALENDAR_SHORTCUTS } from "../details/partitions.js";
import { subjectPage } from "../details/subject-page.js";
import { aboutCard, troubleCard } from "./about.js";
import { announcementsCard } from "./announcements.js";
import { checksCard } from "./checks.js";
import { columnsCard } from "./columns.js";
import { datasetHeading } from "./heading.js";
import { impactCard, importedCard, jobsCard } from "./neighbours.js";
import { datasetPartitionsCard } from "./partitions.js";
import { profileCard } from "./profile.js";
import { schemaHistoryCard } from "./schema-history.js";
import { traceCard } from "./trace.js";
import { sizesCard, versionsCard } from "./versions.js";

export default function (page) {
  page.shortcuts = CALENDAR_SHORTCUTS;
  subjectPage(page, {
    kind: "dataset",
    heading: datasetHeading,
    onOpen: (name) => post("dataset/viewed", { name }).catch(() => {}),
    main: [
      troubleCard, announcementsCard, traceCard, datasetPartitionsCard, columnsCard, checksCard,
      importedCard, profileCard, schemaHistoryCard, sizesCard, versionsCard,
    ],
    side: [aboutCard, jobsCard, impactCard],
    events: (event, dataset) =>
      event.dataset === dataset.name || rewires(event) || isSchemaNews(event),
    jobs: (job, dataset) => dataset.readers.includes(job.name) && hintsAt(job, dataset),
  });
}
