-- A dismissal is kept on all of a task's entries, so that it holds for each piece if the task is split.
UPDATE entries SET task_dismissed = 1 WHERE task IN (SELECT t.pk FROM tasks t JOIN entries e ON e.pk = t.latest WHERE e.task_dismissed);
UPDATE entries SET regroup = 1;
