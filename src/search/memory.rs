//! How much memory the machine, the cgroup and `ulimit` leave to this process.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

/// What is taken to be free where the system does not say.
const ASSUMED_FREE: usize = if usize::BITS > 32 { 8 << 30 } else { 2 << 30 };
const ADDRESSES: &str = "VmSize:";
/// The older hierarchy of cgroups writes "no limit" as a number above this.
const UNLIMITED: u64 = 1 << 62;

/// Each line of `/proc/self/status` that the system limits, with the most that it may reach.
static CEILINGS: LazyLock<Vec<(&str, usize)>> = LazyLock::new(|| {
    let (status, limits) = (read("/proc/self/status"), read("/proc/self/limits"));
    let free = kilobytes(&read("/proc/meminfo"), "MemAvailable:");
    let free = free.into_iter().chain(free_in_cgroups(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"))).min();
    let resident = free.zip(kilobytes(&status, "VmRSS:")).map(|(free, used)| free.saturating_add(used));
    let ceilings = [
        ("VmRSS:", resident),
        (ADDRESSES, number_after(&limits, "Max address space")),
        ("VmData:", number_after(&limits, "Max data size")),
    ];
    ceilings.into_iter().filter_map(|(line, ceiling)| Some((line, ceiling?))).collect()
});

/// The memory limit of a search that is given none: half of what the process could still take when first asked.
pub(crate) fn default_memory() -> usize {
    static DEFAULT: LazyLock<usize> = LazyLock::new(|| headroom().or_else(free_elsewhere).unwrap_or(ASSUMED_FREE) / 2);
    *DEFAULT
}

/// The free memory of a system that has no `/proc`.
#[cfg(any(target_os = "macos", windows))]
fn free_elsewhere() -> Option<usize> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    usize::try_from(system.available_memory()).ok().filter(|&bytes| bytes > 0)
}

#[cfg(not(any(target_os = "macos", windows)))]
fn free_elsewhere() -> Option<usize> {
    None
}

/// The bytes that the whole process can still take, short of a margin in which to report that it stopped.
pub(super) fn headroom() -> Option<usize> {
    let status = read("/proc/self/status");
    let left =
        |&(line, ceiling): &(&str, usize)| Some((ceiling - ceiling / 8).saturating_sub(kilobytes(&status, line)?));
    CEILINGS.iter().filter_map(left).min()
}

/// The addresses that the process can still reserve, where `ulimit -v` limits them.
pub(super) fn address_space() -> Option<usize> {
    let &(line, ceiling) = CEILINGS.iter().find(|(line, _)| *line == ADDRESSES)?;
    Some(ceiling.saturating_sub(kilobytes(&read("/proc/self/status"), line)?))
}

/// The least that is free in any cgroup of `memberships`, or in one above it, in either version of the hierarchy.
fn free_in_cgroups(memberships: &str, mount: &Path) -> Option<usize> {
    let free_along = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limits, usage, cache): (_, &[&str], _, _) = match controllers {
            // Past `memory.high` a process is not killed, but slowed until it seems to hang.
            "" => {
                (mount.to_owned(), &["memory.max", "memory.high"], "memory.current", ["inactive_file ", "active_file "])
            }
            _ if controllers.split(',').any(|name| name == "memory") => (
                mount.join("memory"),
                &["memory.limit_in_bytes"],
                "memory.usage_in_bytes",
                ["total_inactive_file ", "total_active_file "],
            ),
            _ => return None,
        };
        let free_in = |group: &Path| {
            let folder = root.join(group);
            let limits = limits.iter().filter_map(|name| number_after(&read(folder.join(name)), ""));
            let limit = limits.filter(|&limit| (limit as u64) < UNLIMITED).min()?;
            let usage = number_after(&read(folder.join(usage)), "").unwrap_or(0);
            // Cached files count as used, but give way to a process that needs the room.
            let statistics = read(folder.join("memory.stat"));
            let cached = cache.iter().filter_map(|name| number_after(&statistics, name)).sum();
            Some(limit.saturating_sub(usage.saturating_sub(cached)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(free_in).min()
    };
    memberships.lines().filter_map(free_along).min()
}

/// Empty where there is no such file.
fn read(path: impl AsRef<Path>) -> String {
    // These files give their size as 0, so without room made for them each would take eight reads.
    let mut text = String::with_capacity(4096);
    File::open(path).and_then(|mut file| file.read_to_string(&mut text)).map(|_| text).unwrap_or_default()
}

/// `None` also for "max" and "unlimited".
fn number_after(text: &str, label: &str) -> Option<usize> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

fn kilobytes(text: &str, label: &str) -> Option<usize> {
    number_after(text, label).map(|kilobytes| kilobytes.saturating_mul(1024))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn mount(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let groups = mount(&[
            ("class/memory.max", "1000\n"),
            ("class/memory.current", "700\n"),
            ("class/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n"),
            ("class/student/memory.max", "max\n"),
            ("memory.max", "5000\n"),
        ]);
        assert_eq!(free_in_cgroups("0::/class/student\n", groups.path()), Some(600));
        assert_eq!(free_in_cgroups("0::/\n", groups.path()), Some(5000));
    }

    #[test]
    fn the_level_at_which_a_group_is_slowed_is_a_limit() {
        let groups = mount(&[
            ("soft/memory.max", "max\n"),
            ("soft/memory.high", "300\n"),
            ("both/memory.max", "200\n"),
            ("both/memory.high", "900\n"),
        ]);
        assert_eq!(free_in_cgroups("0::/soft\n", groups.path()), Some(300));
        assert_eq!(free_in_cgroups("0::/both\n", groups.path()), Some(200));
    }

    #[test]
    fn the_older_hierarchy_is_read_too() {
        let groups =
            mount(&[("memory/job/memory.limit_in_bytes", "900\n"), ("memory/job/memory.usage_in_bytes", "100\n")]);
        assert_eq!(free_in_cgroups("5:cpu:/job\n4:memory:/job\n0::/\n", groups.path()), Some(800));
        assert_eq!(free_in_cgroups("5:cpu:/job\n", groups.path()), None);
        let unlimited = mount(&[("memory/memory.limit_in_bytes", "9223372036854771712\n")]);
        assert_eq!(free_in_cgroups("4:memory:/\n", unlimited.path()), None);
    }
}
