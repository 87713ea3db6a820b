//! How much memory can still be had. Linux grants more than there is, and then kills the process that uses it.

/// In megabytes: the least of what the machine, any container and `ulimit -v` leave.
#[cfg(target_os = "linux")]
pub(crate) fn free_megabytes() -> Option<usize> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    let process = system.process(own)?;
    // A container's own figure for what is free counts cached files as used.
    let containers = [process.cgroup_limits(), system.cgroup_limits()].into_iter().flatten();
    let in_containers = containers.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let addresses = rlimit::Resource::AS.get_soft().ok().map(|most| most.saturating_sub(process.virtual_memory()));
    in_containers.chain(addresses).chain([system.available_memory()]).min().map(|bytes| (bytes >> 20) as usize)
}

/// Other systems refuse what they do not have.
#[cfg(not(target_os = "linux"))]
pub(crate) fn free_megabytes() -> Option<usize> {
    None
}
