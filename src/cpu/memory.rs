//! Hints that hide the time that memory takes.

/// Starts fetching `place` from memory, to have it by the time that it is read.
#[inline(always)]
pub(crate) fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch reads and writes nothing, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(place.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch reads and writes nothing, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) place.addr(), options(nostack, nomem, preserves_flags));
    }
    let _ = place;
}

/// Asks for huge pages behind the part of a vector that has yet to be filled. Reads that land all over a large table
/// otherwise miss the TLB too.
#[cfg(target_os = "linux")]
pub(crate) fn advise_huge_pages<T>(vector: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let spare = vector.spare_capacity_mut();
    let skip = spare.as_ptr().cast::<u8>().align_offset(HUGE_PAGE);
    if let Some(length) = size_of_val(spare).checked_sub(skip) {
        // SAFETY: the range lies inside the vector's allocation, and this advice changes no contents.
        unsafe {
            libc::madvise(
                spare.as_mut_ptr().cast::<u8>().add(skip).cast(),
                length / HUGE_PAGE * HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn advise_huge_pages<T>(_: &mut Vec<T>) {}
