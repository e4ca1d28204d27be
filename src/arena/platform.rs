//! Keeping hold of everything that an engine starts.

pub use imp::{Group, has_exited};

#[cfg(unix)]
mod imp {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    /// Its input ends when the runner does, even by `kill -9`.
    const GUARD: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

    /// A process group, so that an engine behind a wrapper script dies with the script. It is led by a
    /// sleeping shell that kills it when the runner is gone. The shell is reaped only on drop; until then
    /// the group's id cannot be reused.
    pub struct Group(Child);

    impl Group {
        /// A new group, in which `command` will start.
        #[cfg_attr(target_os = "linux", expect(unsafe_code))]
        pub fn around(command: &mut Command) -> io::Result<Self> {
            let guard = Command::new("/bin/sh")
                .args(["-c", GUARD])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .map_err(|error| io::Error::other(format!("cannot run /bin/sh: {error}")))?;
            command.process_group(guard.id().cast_signed());
            // This reaches an engine that leaves its group.
            #[cfg(target_os = "linux")]
            // SAFETY: between fork and exec the closure makes one system call, and neither allocates nor locks.
            unsafe {
                command.pre_exec(|| {
                    Ok(rustix::process::set_parent_process_death_signal(Some(
                        Signal::KILL,
                    ))?)
                });
            }
            Ok(Self(guard))
        }

        pub fn kill(&self) {
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            self.kill();
            let _ = self.0.wait();
        }
    }

    pub fn has_exited(child: &Child) -> bool {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        matches!(
            waitid(WaitId::Pid(Pid::from_child(child)), peek),
            Ok(Some(_))
        )
    }
}

#[cfg(not(unix))]
mod imp {
    use std::io;
    use std::process::{Child, Command};

    /// Only the engine itself can be reached here.
    pub struct Group;

    impl Group {
        pub fn around(_: &mut Command) -> io::Result<Self> {
            Ok(Self)
        }

        pub fn kill(&self) {}
    }

    /// With no group to kill, the end of the output is the only sign worth waiting for.
    pub fn has_exited(_: &Child) -> bool {
        false
    }
}
