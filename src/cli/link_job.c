// The files that an audit reads before it starts, and saves when it is done.
#include "cli/link_job.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/saved_name.h"

bool link_job_read(LinkJob *job) {
  const Options *options = job->options;
  job->audit_options = pipeline_read_options(job->arena, options);
  if (!job->audit_options || !pipeline_read_baselines(options, &job->baseline) ||
      !modules_exist(options))
    return false;
  Error error;
  job->owners = options->owners ? owners_read(job->arena, options->owners, &error) : NULL;
  if (options->owners && !job->owners)
    complain("cannot read %s: %s", options->owners, error.message);
  return !options->owners || job->owners;
}

bool link_job_save(const LinkJob *job, const char *output, const char *json) {
  const char *folder = job->options->output_dir;
  Error error;
  if (!folder)
    return true;
  if (!file_make_folders(folder, &error)) {
    complain("cannot create %s: %s", folder, error.message);
    return false;
  }
  const char *name = saved_name(job->arena, folder, output ? output : "a.out");
  return output_write_file(path_join(job->arena, folder, name), bytes_of_text(json));
}
