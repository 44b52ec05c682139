// The settings of Argo CD that sync waves between Applications rest on.

import { AWAIT, IGNORE_HEALTH } from 'argosmith/kit';

/** As long as a Deployment has by default. */
const PROGRESS_DEADLINE_SECONDS = 600;
/** Long enough to pull an operator's image and start it. */
const PATIENCE_SECONDS = 300;

/** A sync that waits for something that never gets healthy blocks every later commit. This ends it. */
export const SYNC_TIMEOUT_SECONDS = 3600;

/**
 * Argo CD takes an Application for healthy at once, so without this, waves would not wait. A parent waits while its
 * child is Progressing, deaf to new commits, and retries with the latest one when it is Degraded. So a child that
 * may need a commit to get further is Degraded. Argo CD's `os.date` prints a given time in the local zone even
 * when asked for UTC, so the deadline starts from the UTC clock read as local time.
 *
 * An order that the user did not ask for must never stop the root. Where it would, such a child counts as healthy,
 * and the Applications that need it retry by themselves.
 */
export const APPLICATION_HEALTH = `local annotations = obj.metadata.annotations or {}
if annotations["${IGNORE_HEALTH}"] == "true" then
  return { status = "Healthy" }
end

local status = obj.status or {}
local health, sync, operation = status.health or {}, status.sync or {}, status.operationState or {}
local running = obj.operation ~= nil or operation.phase == "Running"
local synced = sync.status == "Synced"
local os = require("os")
local function isOlder(time, seconds)
  return time ~= nil and time < os.date("%Y-%m-%dT%H:%M:%SZ", os.time(os.date("!*t")) - seconds)
end

local await = annotations["${AWAIT}"]
local function stuck(message)
  return { status = await and "Healthy" or "Degraded", message = message }
end
if sync.status == "Unknown" then
  return stuck("Its source cannot be compared with the cluster")
end
local failing = (running and (operation.retryCount or 0) > 0) or (not running and not synced and (operation.phase == "Failed" or operation.phase == "Error"))
if failing and await ~= "health" then
  return stuck(operation.message)
end
if health.status == "Degraded" then
  return stuck(health.message)
end

local settled = health.status == "Healthy" or health.status == "Suspended"
local applied = failing or (not running and (synced or operation.phase == "Succeeded"))
if (settled and applied) or (await == "sync" and (synced or applied)) then
  return { status = "Healthy" }
end
if await and isOlder(health.lastTransitionTime or obj.metadata.creationTimestamp, ${PATIENCE_SECONDS}) then
  return stuck("No longer waited for")
end
if not settled and isOlder(health.lastTransitionTime, ${PROGRESS_DEADLINE_SECONDS}) then
  return stuck("Not healthy since " .. health.lastTransitionTime)
end
return { status = "Progressing", message = "Waiting for it to be synced and healthy" }
`;
