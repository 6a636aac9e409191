//! MP4, through the user's ffmpeg.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::process::{Command, Stdio};
use tiny_skia::Pixmap;

/// Encodes the pictures that `draw` sends, in the form that slide programs and browsers play.
pub fn encode(
    [width, height]: [u32; 2],
    rate: f64,
    draw: impl FnOnce(&mut dyn FnMut(&Pixmap) -> io::Result<()>) -> io::Result<()>,
) -> Result<Vec<u8>> {
    let failed = |cause: io::Error| Error::failure(format!("cannot make the video: {cause}"));
    let folder = tempfile::tempdir().map_err(failed)?;
    let (video, log) = (folder.path().join("video.mp4"), folder.path().join("log"));
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba"])
        .args(["-video_size", &format!("{width}x{height}"), "-framerate", &rate.to_string()])
        .args(["-i", "pipe:0", "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709"])
        // Left to choose, an ffmpeg without this encoder would write MPEG-4 Part 2, which browsers
        // do not play.
        .args(["-codec:v", "libx264", "-crf", "18"])
        // On flat colours this takes a third of the default's time, for a file of about its size.
        .args(["-preset", "veryfast", "-bf", "0"])
        .args(["-pix_fmt", "yuv420p", "-movflags", "+faststart"])
        .arg(&video)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log).map_err(failed)?)
        .spawn()
        .map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                Error::failure("MP4 needs `ffmpeg` on the PATH; install it, or write a .gif")
            }
            _ => failed(cause),
        })?;

    let mut input = ffmpeg.stdin.take().expect("its input is piped");
    let sent = draw(&mut |picture| input.write_all(picture.data()));
    drop(input);
    let status = ffmpeg.wait().map_err(failed)?;
    if !status.success() {
        let log = fs::read_to_string(&log).unwrap_or_default();
        // Such an ffmpeg may stumble over the encoder's option before it misses the encoder.
        let signs = ["Unknown encoder", "Unrecognized option"];
        return Err(Error::failure(match signs.iter().any(|sign| log.contains(sign)) {
            true => "this ffmpeg lacks the H.264 encoder libx264; install one that has it, or \
                     write a .gif"
                .to_owned(),
            false => format!("ffmpeg failed ({status}): {}", log.trim()),
        }));
    }
    sent.and_then(|()| fs::read(&video)).map_err(failed)
}
