// The settings of Argo CD that sync waves between Applications rest on.

import { IGNORE_HEALTH } from 'argosmith/kit';

/** As long as a Deployment has by default. */
const PROGRESS_DEADLINE_SECONDS = 600;

/** A sync that waits for something that never gets healthy blocks every later commit. This ends it. */
export const SYNC_TIMEOUT_SECONDS = 3600;

/**
 * Argo CD takes an Application for healthy at once, so without this, waves would not wait. A parent waits while its
 * child is Progressing, deaf to new commits, and retries with the latest one when it is Degraded. So a child that
 * may need a commit to get further is Degraded. Argo CD's `os.date` prints a given time in the local zone even
 * when asked for UTC, so the deadline starts from the UTC clock read as local time.
 */
export const APPLICATION_HEALTH = `local annotations = obj.metadata.annotations or {}
if annotations["${IGNORE_HEALTH}"] == "true" then
  return { status = "Healthy" }
end

local status = obj.status or {}
local health, sync, operation = status.health or {}, status.sync or {}, status.operationState or {}
local running = obj.operation ~= nil or operation.phase == "Running"
local synced = sync.status == "Synced"
if sync.status == "Unknown" then
  return { status = "Degraded", message = "Its source cannot be compared with the cluster" }
end
if (running and (operation.retryCount or 0) > 0) or (not running and not synced and (operation.phase == "Failed" or operation.phase == "Error")) then
  return { status = "Degraded", message = operation.message }
end
if health.status == "Degraded" then
  return { status = "Degraded", message = health.message }
end

local settled = health.status == "Healthy" or health.status == "Suspended"
if settled and not running and (synced or operation.phase == "Succeeded") then
  return { status = "Healthy" }
end
local os = require("os")
local deadline = os.date("%Y-%m-%dT%H:%M:%SZ", os.time(os.date("!*t")) - ${PROGRESS_DEADLINE_SECONDS})
if not settled and health.lastTransitionTime ~= nil and health.lastTransitionTime < deadline then
  return { status = "Degraded", message = "Not healthy since " .. health.lastTransitionTime }
end
return { status = "Progressing", message = "Waiting for it to be synced and healthy" }
`;
