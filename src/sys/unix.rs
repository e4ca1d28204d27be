//! Linux, macOS and their relatives.

use std::ffi::{CStr, OsStr, c_int};
use std::io::{self, StdoutLock};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use rustix::process::{
    Pid, Resource, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit, waitid,
};

/// The signal that a closed terminal sends.
pub const HANGUP: &[c_int] = &[signal_hook::consts::SIGHUP];
/// The signal that resumes a suspended process.
pub const CONTINUE: &[c_int] = &[signal_hook::consts::SIGCONT];

/// A shell script that kills its process group once its input closes. That happens however the runner ends, even
/// by `kill -9`.
const GUARD: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

/// A process group, so that an engine behind a wrapper script dies with the script. It is led by a
/// sleeping shell that kills it when the runner is gone. The shell is reaped only on drop; until then
/// the group's id cannot be reused.
pub struct Group(Child);

impl Group {
    /// Starts `command` in a new group.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        // On macOS a pipe is inheritable for an instant, and another thread's engine would hold it open.
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = STARTING.lock();
        let guard = Command::new("/bin/sh")
            .args(["-c", GUARD])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot run /bin/sh: {error}")))?;
        command.process_group(guard.id().cast_signed());
        // The parent-death signal also kills an engine that has left its group.
        end_with_parent(command);
        Ok((Self(guard), command.spawn()?))
    }

    pub fn kill(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.0.wait();
    }
}

/// Has the child killed when the thread that starts it ends, however that happens.
#[cfg(target_os = "linux")]
pub fn end_with_parent(command: &mut Command) {
    // SAFETY: between fork and exec the closure makes one system call, and neither allocates nor locks.
    unsafe {
        command.pre_exec(|| {
            Ok(rustix::process::set_parent_process_death_signal(Some(
                Signal::KILL,
            ))?)
        });
    }
}

/// macOS has no parent-death signal.
#[cfg(not(target_os = "linux"))]
pub fn end_with_parent(_: &mut Command) {}

pub fn has_exited(child: &Child) -> bool {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    matches!(
        waitid(WaitId::Pid(Pid::from_child(child)), peek),
        Ok(Some(_))
    )
}

/// Each engine of a match takes four descriptors, and macOS allows only 256 unless asked.
pub fn allow_many_files() -> io::Result<()> {
    const MOST_ON_MACOS: u64 = 10_240;
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(MOST_ON_MACOS);
    limit.current = limit.current.map(|current| current.max(wanted));
    Ok(setrlimit(Resource::Nofile, limit)?)
}

pub fn from_c_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn to_c_text(text: &str) -> Vec<u8> {
    text.into()
}

/// Splits a command line as a shell would. `None` if a quote is not closed.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// Quotes a word, if need be, so that `split_command` keeps it whole.
pub fn quote_word(word: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "+,-./:=_".contains(it);
    match shlex::try_quote(word) {
        Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted.into_owned(),
        _ => word.to_owned(),
    }
}

pub fn has_unread_output(pipe: &StdoutLock) -> bool {
    rustix::io::ioctl_fionread(pipe).is_ok_and(|unread| unread > 0)
}

/// The file that this code was loaded from.
pub fn library_path() -> Option<PathBuf> {
    let mut found = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills the record, whose name is a C string that outlives our code.
    let name = unsafe {
        if libc::dladdr(library_path as *const _, found.as_mut_ptr()) == 0 {
            return None;
        }
        CStr::from_ptr(found.assume_init().dli_fname)
    };
    Some(OsStr::from_bytes(name.to_bytes()).into())
}

/// In bytes, with swap.
#[cfg(target_os = "linux")]
pub fn total_memory() -> Option<u64> {
    let system = rustix::system::sysinfo();
    Some(((system.totalram as f64 + system.totalswap as f64) * f64::from(system.mem_unit)) as u64)
}

/// macOS adds swap as it goes.
#[cfg(not(target_os = "linux"))]
pub fn total_memory() -> Option<u64> {
    None
}
