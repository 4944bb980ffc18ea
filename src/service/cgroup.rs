//! The memory limit that a container or systemd sets for this process.

use std::fs::read_to_string;
use std::path::Path;

const DEFAULT_MAX_MEMORY: usize = 2 << 30;

/// 2 GiB, or half of the control group's limit if that is less: the other half is for large tables and sockets.
pub(crate) fn default_max_memory() -> usize {
    memory_limit(Path::new("/")).map_or(DEFAULT_MAX_MEMORY, |limit| DEFAULT_MAX_MEMORY.min(limit / 2))
}

/// The tightest limit of the process's groups and of their ancestors, as far as those are mounted under `root`.
fn memory_limit(root: &Path) -> Option<usize> {
    let read = |file| std::fs::read(root.join(file)).ok();
    let (groups, mounts) = (read("proc/self/cgroup")?, read("proc/self/mountinfo")?);
    let (groups, mounts) = (String::from_utf8_lossy(&groups), String::from_utf8_lossy(&mounts));
    let limit_in = |mount: Mount| {
        // A container may see only its own part of the tree. If its group is not there, the top stands for it.
        let group = groups.lines().find_map(|line| mount.group_in(line));
        let below = group.and_then(|group| group.strip_prefix(&mount.top).ok()).unwrap_or(Path::new(""));
        let folder = root.join(mount.folder.trim_start_matches('/'));
        let limit =
            |group| read_to_string(folder.join(group).join(mount.limit_file)).ok()?.trim().parse().ok();
        below.ancestors().filter_map(limit).min()
    };
    mounts.lines().filter_map(Mount::read).filter_map(limit_in).min()
}

/// A mounted tree of groups that can limit memory.
struct Mount {
    /// The group that `folder` shows.
    top: String,
    folder: String,
    /// What the tree is called in `/proc/self/cgroup`.
    controller: &'static str,
    limit_file: &'static str,
}

impl Mount {
    /// From a line of `/proc/self/mountinfo`.
    fn read(line: &str) -> Option<Self> {
        let (place, system) = line.split_once(" - ")?;
        let (controller, limit_file) = match system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => ("", "memory.max"),
            ["cgroup", _, options] if has(options, "memory") => ("memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        // The kernel escapes these two, and systemd's names are full of backslashes.
        let mut paths =
            place.split(' ').skip(3).map(|path| path.replace("\\040", " ").replace("\\134", "\\"));
        Some(Self { top: paths.next()?, folder: paths.next()?, controller, limit_file })
    }

    /// The group in a line of `/proc/self/cgroup`, if that line is about this tree.
    fn group_in<'a>(&self, line: &'a str) -> Option<&'a Path> {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        has(controllers, self.controller).then(|| Path::new(group))
    }
}

fn has(list: &str, name: &str) -> bool {
    list.split(',').any(|item| item == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const V2: &str = "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";
    const HYBRID: &str = "\
        36 27 0:32 / /sys/fs/cgroup rw - tmpfs tmpfs rw,mode=755\n\
        37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n\
        40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n\
        46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n";

    /// `files` are under `/sys/fs/cgroup`.
    fn limit(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<usize> {
        let root = tempfile::tempdir().unwrap();
        let files = files.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
        for (name, text) in
            files.chain([("proc/self/cgroup".into(), groups), ("proc/self/mountinfo".into(), mounts)])
        {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        memory_limit(root.path())
    }

    #[test]
    fn a_service_has_the_tightest_limit_of_its_group_and_those_above() {
        for (slice, service, expected) in [
            ("max\n", "500\n", Some(500)),
            ("300\n", "500\n", Some(300)),
            ("300\n", "max\n", Some(300)),
            ("max\n", "max\n", None),
        ] {
            let files = [
                ("a.slice/memory.max", slice),
                ("a.slice/b.service/memory.max", service),
                ("a.slice/c/memory.max", "1"),
            ];
            assert_eq!(limit("0::/a.slice/b.service\n", V2, &files), expected);
        }
    }

    #[test]
    fn version_1_has_a_tree_for_memory() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/a/memory.limit_in_bytes", "700\n"),
            ("memory/a/b/memory.limit_in_bytes", "900\n"),
            ("memory/c/memory.limit_in_bytes", "1\n"),
        ];
        assert_eq!(limit("5:cpu:/c\n4:memory:/a/b\n0::/c\n", HYBRID, &files), Some(700));
    }

    #[test]
    fn a_container_sees_only_its_own_part_of_the_tree() {
        assert_eq!(limit("0::/\n", V2, &[("memory.max", "800\n")]), Some(800));

        let mount = "40 36 0:36 /pods/a\\134x2d1 /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n";
        let files = [("memory/memory.limit_in_bytes", "800\n"), ("memory/b/memory.limit_in_bytes", "600\n")];
        for (group, expected) in [("/pods/a\\x2d1", 800), ("/pods/a\\x2d1/b", 600), ("/elsewhere", 800)] {
            assert_eq!(limit(&format!("4:memory:{group}\n"), mount, &files), Some(expected), "{group}");
        }
    }
}
